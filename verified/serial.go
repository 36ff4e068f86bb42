package verified

import (
	"context"
	"sync"
)

const (
	// minReadAhead is the fewest bytes for which the serial pass reads on one core while it
	// hashes on another.
	minReadAhead = 4 * runSize

	// readAheadDepth is the most runs that then wait to be hashed.
	readAheadDepth = 2
)

// completeChain is the serial pass. It hashes the file from the last state of f's chain to
// the end, records the states on the way, and returns nil only if it arrives at the digest.
func (f *File) completeChain(ctx context.Context) error {
	var err error
	switch left := f.Size() - f.chain.covered(); {
	case left == 0:
		f.chain.extend(nil)
	case left < minReadAhead || f.workers == 1:
		err = f.readInOrder(ctx, f.chain.covered(), f.hashAndRelease)
	default:
		err = f.readAhead(ctx, f.chain.covered())
	}
	if err == nil && !f.chain.complete {
		return ErrMismatch
	}
	return err
}

// hashAndRelease extends f's chain with the bytes of b, and releases b.
func (f *File) hashAndRelease(b *buffer) {
	f.chain.extend(b.data)
	b.release()
}

// readInOrder reads the file from offset to its end, and gives each buffer to use, which
// then owns it. Every buffer but the last has runSize bytes.
func (f *File) readInOrder(ctx context.Context, offset int64, use func(*buffer)) error {
	for ; offset < f.Size(); offset += runSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		b, err := readBuffer(f.source, offset, int(min(runSize, f.Size()-offset)))
		if err != nil {
			return err
		}
		use(b)
	}
	return nil
}

// readAhead reads the file from offset to its end, while another goroutine extends f's chain
// with those bytes. It waits for that goroutine, which never calls the source.
func (f *File) readAhead(ctx context.Context, offset int64) error {
	filled := make(chan *buffer, readAheadDepth)
	var consumer sync.WaitGroup
	consumer.Go(func() {
		for b := range filled {
			f.hashAndRelease(b)
		}
	})
	defer consumer.Wait()
	defer close(filled)
	return f.readInOrder(ctx, offset, func(b *buffer) { filled <- b })
}
