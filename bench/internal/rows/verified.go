package rows

// verifiedRows returns the rows for package verified.
func verifiedRows() []Row { return nil }
