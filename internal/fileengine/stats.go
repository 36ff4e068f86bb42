package fileengine

import "sync/atomic"

// Stats says how far a run has come.
type Stats struct {
	Files int64 // how many files have been reported with their digests
	Bytes int64 // how many bytes have been read
	Total int64 // how many bytes there are in all, or 0 until the size of every file is known
}

type counters struct {
	files, bytes, total atomic.Int64
	unsized             atomic.Int64 // jobs that have been taken and whose size is not in total
	allTaken            atomic.Bool  // the sequence of jobs has ended
}

// Stats returns the progress of the run. Any goroutine may call it at any time.
func (c *counters) Stats() Stats {
	s := Stats{Files: c.files.Load(), Bytes: c.bytes.Load()}
	if c.allTaken.Load() && c.unsized.Load() == 0 {
		s.Total = c.total.Load()
	}
	return s
}

// countSize adds the size of a job's file to the total.
func (c *counters) countSize(size int64) {
	c.total.Add(size)
	c.unsized.Add(-1)
}

// countBytes records that n more bytes have been read, and has Run's goroutine tell Progress.
func (e *Engine) countBytes(n int64) {
	if e.bytes.Add(n); e.config.Progress != nil {
		signal(e.wakeRun)
	}
}

// reportProgress calls Config.Progress with the bytes read since its previous call. Only
// Run's goroutine calls it.
func (e *Engine) reportProgress() {
	if e.config.Progress == nil || e.Stopping() {
		return
	}
	if more := e.bytes.Load() - e.progressBytes; more > 0 {
		e.progressBytes += more
		e.config.Progress(more)
	}
}
