package filehash

import "sync/atomic"

// Stats says how far a Hasher has come.
type Stats struct {
	Files int64 // finished
	Bytes int64 // hashed
	Total int64 // to hash in all, or 0 until the size of every file is known
}

type counters struct {
	files, bytes, total atomic.Int64
	unsized             atomic.Int64 // jobs drawn whose size is not in total
	allDrawn            atomic.Bool
}

// Stats may be called from any goroutine while Run runs.
func (c *counters) Stats() Stats {
	s := Stats{Files: c.files.Load(), Bytes: c.bytes.Load()}
	if c.allDrawn.Load() && c.unsized.Load() == 0 {
		s.Total = c.total.Load()
	}
	return s
}
