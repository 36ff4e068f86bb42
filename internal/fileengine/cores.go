package fileengine

import (
	"context"

	"github.com/hashcore/hashcore/internal/tree"
)

// A corePermit allows its holder to hash. There are as many as workers, so that the workers
// and all other goroutines together hash on at most Config.Workers cores.
type corePermit struct {
	segments tree.Worker // keeps its buffer for the next holder
}

// corePermits holds the permits that are free.
type corePermits chan *corePermit

func newCorePermits(count int) corePermits {
	c := make(corePermits, count)
	for range count {
		c <- new(corePermit)
	}
	return c
}

// use waits for a free permit and calls work with it. If ctx ends first, it does not call work.
func (c corePermits) use(ctx context.Context, work func(*corePermit)) {
	select {
	case free := <-c:
		defer func() { c <- free }()
		work(free)
	case <-ctx.Done():
	}
}
