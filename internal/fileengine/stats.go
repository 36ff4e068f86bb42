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

// countSize adds the size of t, which a worker has just tried to open, to the total.
func (c *counters) countSize(t *task) {
	if t.size != unknownSize || t.Err != nil {
		c.total.Add(max(t.size, 0))
		c.unsized.Add(-1)
	}
}

// announceProgress asks Run's goroutine to call reportProgress.
func (e *Engine) announceProgress() {
	if e.config.Progress != nil {
		signal(e.wakeRun)
	}
}

// reportProgress calls Config.Progress with the bytes read since its previous call. Only
// Run's goroutine calls it.
func (e *Engine) reportProgress() {
	if e.config.Progress == nil || e.stopping() {
		return
	}
	if more := e.bytes.Load() - e.progressBytes; more > 0 {
		e.progressBytes += more
		e.config.Progress(more)
	}
}
