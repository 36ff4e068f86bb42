package fileengine

import (
	"context"

	"github.com/hashcore/hashcore/internal/tree"
)

// A core is the right to hash. There are as many as workers, and a goroutine holds one
// while it hashes, so that helper goroutines do not exceed Config.Workers.
type core struct {
	segments tree.Worker // keeps its buffer for the next holder
}

// cores holds the cores that are free.
type cores chan *core

func newCores(count int) cores {
	c := make(cores, count)
	for range count {
		c <- new(core)
	}
	return c
}

// use waits for a free core and calls work with it. If ctx ends first, it does not call work.
func (c cores) use(ctx context.Context, work func(*core)) {
	select {
	case free := <-c:
		defer func() { c <- free }()
		work(free)
	case <-ctx.Done():
	}
}
