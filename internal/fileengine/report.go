package fileengine

import "context"

// reportAll reports the tasks in order until none is left or the run stops. It checks
// the caller's ctx as well as e.ctx, which may learn of a cancellation a moment later.
func (e *Engine) reportAll(ctx context.Context) {
	for ctx.Err() == nil {
		t, ok := e.nextTask()
		if !ok {
			return
		}
		if t == nil {
			continue
		}
		e.awaited.Store(t)
		if e.await(t) && t.inTurn && e.prepareToWait() {
			t.ready.Store(false)
			e.readInTurn(t)
			e.await(t)
		}
		e.reportProgress()
		if ctx.Err() != nil || e.Stopping() {
			return
		}
		result := Result{Name: t.Name, Size: t.size, Err: t.Err}
		if t.Err == nil && t.Kind != NoFile {
			result.Sums = t.sums
			e.files.Add(1)
		}
		t.Report(result)
		if t.Kind == Stream {
			t.reported.Store(true)
			signal(e.wakeFeeder)
		}
	}
}

// nextTask waits for the next entry of e.order. It returns false if there will be none.
func (e *Engine) nextTask() (t *task, ok bool) {
	if len(e.order) > 0 {
		return <-e.order, true
	}
	if e.prepareToWait() {
		select {
		case t, ok = <-e.order:
		case <-e.ctx.Done():
		}
	}
	return t, ok
}

// await waits until t is ready. It returns false if the run stops.
func (e *Engine) await(t *task) bool {
	for !t.ready.Load() {
		if !e.prepareToWait() || !e.wait(e.wakeRun) {
			return false
		}
		e.reportProgress()
	}
	return true
}

// prepareToWait calls BeforeWait, and reports whether the run continues.
func (e *Engine) prepareToWait() bool {
	if e.config.BeforeWait != nil && !e.Stopping() {
		e.config.BeforeWait()
	}
	return !e.Stopping()
}

// markReady passes t to Run's goroutine. The caller must not use t afterwards.
func (e *Engine) markReady(t *task) {
	t.sinks, t.pipe = nil, nil
	t.ready.Store(true)
	if e.awaited.Load() == t {
		signal(e.wakeRun)
	}
}
