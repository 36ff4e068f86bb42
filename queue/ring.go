package queue

// A ring is the memory for the copies of waiting messages. It gives out contiguous
// slices, and takes them back in the same order.
type ring struct {
	buf  []byte
	next int // the index in buf at which the next slice starts

	// taken and released count bytes since the ring was made. They include the bytes at
	// the end of buf that were skipped because a slice did not fit there.
	taken, released uint64
}

// room returns all the free bytes at the place where a slice of n bytes can go next, or
// nil if there is no such place. It does not take them.
func (r *ring) room(n int) []byte {
	free, toEnd := len(r.buf)-int(r.taken-r.released), len(r.buf)-r.next
	switch {
	case n <= min(free, toEnd):
		return r.buf[r.next:][:min(free, toEnd)]
	case n <= free-toEnd:
		r.taken, r.next = r.taken+uint64(toEnd), 0
		return r.buf[:free-toEnd]
	}
	return nil
}

// take takes the first n bytes of what room returned last.
func (r *ring) take(n int) {
	r.taken, r.next = r.taken+uint64(n), r.next+n
}

// release gives back all the bytes that had been taken when r.taken was end.
func (r *ring) release(end uint64) { r.released = max(r.released, end) }

// restart makes all of buf free, and starts again at its front. Slices that are still
// in use must lie in another buffer.
func (r *ring) restart(buf []byte) { r.buf, r.next, r.released = buf, 0, r.taken }
