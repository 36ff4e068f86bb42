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
	c := f.chain
	matches := c.extend(nil) // There may be nothing left to read.
	hash := func(b *buffer) {
		matches = c.extend(b.data)
		b.release()
	}
	read := f.readInOrder
	if f.workers > 1 && c.size-c.covered() >= minReadAhead {
		read = f.readAhead
	}
	if err := read(ctx, c.covered(), hash); err != nil {
		return err
	}
	if !matches {
		return ErrMismatch
	}
	return nil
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

// readAhead is [File.readInOrder], except that it calls use on another goroutine. It returns
// after the last such call.
func (f *File) readAhead(ctx context.Context, offset int64, use func(*buffer)) error {
	filled := make(chan *buffer, readAheadDepth)
	var consumer sync.WaitGroup
	consumer.Go(func() {
		for b := range filled {
			use(b)
		}
	})
	defer consumer.Wait()
	defer close(filled)
	return f.readInOrder(ctx, offset, func(b *buffer) { filled <- b })
}
