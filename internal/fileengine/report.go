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
		e.awaited = t
		if !e.await(t) {
			return
		}
		if t.inTurn && e.prepareToWait() {
			e.readInTurn(t)
		}
		e.reportProgress()
		if ctx.Err() != nil || e.stopping() {
			return
		}
		if t.sums != nil {
			e.files.Add(1)
		}
		t.Report(Result{Name: t.Name, Size: t.offset, Sums: t.sums, Err: t.Err})
		if t.Kind == Stream {
			e.streamRead <- struct{}{}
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

// await waits until the workers are done with t. It returns false if the run stops.
func (e *Engine) await(t *task) bool {
	if !t.state.CompareAndSwap(taskPending, taskAwaited) {
		return true
	}
	for e.prepareToWait() {
		select {
		case <-e.wakeRun:
		case <-e.ctx.Done():
		}
		if t.state.Load() == taskReady {
			return true
		}
		e.reportProgress()
	}
	return false
}

// prepareToWait calls BeforeWait, and reports whether the run continues.
func (e *Engine) prepareToWait() bool {
	if e.config.BeforeWait != nil && !e.stopping() {
		e.config.BeforeWait()
	}
	return !e.stopping()
}

// markReady passes t to Run's goroutine. The caller must not use t afterwards.
func (e *Engine) markReady(t *task) {
	if t.state.Swap(taskReady) == taskAwaited {
		signal(e.wakeRun)
	}
}
