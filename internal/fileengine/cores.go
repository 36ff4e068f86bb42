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

// acquire waits for a free core. It returns nil if ctx ends first.
func (c cores) acquire(ctx context.Context) *core {
	select {
	case free := <-c:
		return free
	case <-ctx.Done():
		return nil
	}
}

func (c cores) release(held *core) { c <- held }
