package hashtest

// A Fence is memory between two pages that fault when touched. Where a process
// cannot have such pages, as in an enclave, it is plain memory.
type Fence []byte

// Place copies data into the fence: against the page behind it if atEnd, and
// otherwise against the page in front.
func (f Fence) Place(data []byte, atEnd bool) []byte {
	at := 0
	if atEnd {
		at = len(f) - len(data)
	}
	end := at + len(data)
	copy(f[at:end], data)
	return f[at:end:end]
}
