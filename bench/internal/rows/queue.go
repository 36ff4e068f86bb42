package rows

// queueRows returns the rows for package queue.
func queueRows() []Row { return nil }
