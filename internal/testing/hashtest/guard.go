package hashtest

// A GuardedBuffer is memory between two guard pages, which fault when they are touched.
// Where a process cannot have such pages, as in an enclave, it is plain memory.
type GuardedBuffer []byte

// Place copies data into the buffer and returns the copy. If atEnd is set, the copy ends
// at the second guard page. Otherwise it starts right after the first.
func (b GuardedBuffer) Place(data []byte, atEnd bool) []byte {
	at := 0
	if atEnd {
		at = len(b) - len(data)
	}
	end := at + len(data)
	copy(b[at:end], data)
	return b[at:end:end]
}
