package pool

import (
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/wipe"
)

const (
	// minChunk is the fewest bytes that a writer offers to a group.
	minChunk = digest.MinPooledWrite

	// maxChunk is the most bytes that a writer offers at a time. It bounds how long
	// one batch takes, and lets the runtime move a long write to an idle shard.
	maxChunk = 64 << 10
)

// A handle implements [digest.Pool] for a Pool, which thus needs no exported WriteLong.
// Its pointer is an unsafe.Pointer only because fmt, and loggers that use reflection, follow
// every other kind. To print one hash, they would read the Pool while other goroutines
// write to it.
type handle struct{ pool unsafe.Pointer }

func (p *Pool) handle() handle { return handle{unsafe.Pointer(p)} }

// WriteLong offers data to groups, one chunk at a time. If a group hashes no part of a
// chunk, the calling goroutine hashes that chunk itself.
func (h handle) WriteLong(d *digest.Digest, data []byte) {
	for len(data) >= minChunk {
		chunk := data[:min(len(data), maxChunk)]
		hashed := (*Pool)(h.pool).offer(d, chunk)
		if hashed == 0 {
			hashed, _ = d.Write(chunk)
		}
		data = data[hashed:]
	}
	d.Write(data)
}

// offer tries to have chunk written to d in a group, and returns how many bytes at the
// front of chunk were written.
//
// No writer can be left waiting. The first writer in a queue only yields, so it always
// runs again, and then starts the queue's group unless another writer has. A group that
// has started releases every member, and never waits for anything.
func (p *Pool) offer(d *digest.Digest, chunk []byte) (hashed int) {
	s := p.currentShard()
	w, isFirst := s.enter(d, chunk)
	if w == nil {
		return 0
	}
	if isFirst {
		p.meter.yield()
		s.takeIfQueued(w)
	}
	w.startGroup()
	return p.finishWriter(w, d)
}

// A writer stands for one chunk of a Write while that chunk is in a queue or a group. From
// the moment it enters a queue until it is released, only the group may change digest,
// chunk and hashed.
type writer struct {
	digest digest.Digest // a copy, so that a batch that fails leaves the hash as it was
	chunk  []byte
	hashed int // how many bytes of chunk have gone into digest; zero after a failure

	firstInQueue atomic.Bool   // whether the writer began a group that is still in its queue
	released     chan struct{} // receives once when the group has finished with the writer

	taken    group  // the group that the writer has taken from a queue, until it starts
	runTaken func() // runs that group; a go statement with arguments would allocate
}

// borrowWriter returns a writer for chunk with a copy of d. It returns nil if no writer is
// free and the caller runs under testing/synctest, where it must not make one.
func (p *Pool) borrowWriter(d *digest.Digest, chunk []byte) *writer {
	w, ok := p.writers.Get().(*writer)
	if !ok {
		if inSynctestBubble() {
			return nil
		}
		w = newWriter()
	}
	copyDigest(&w.digest, d)
	w.chunk, w.hashed = chunk, 0
	return w
}

// finishWriter waits until w is released, brings d up to date, and returns how many bytes
// were hashed. It then makes w free for another Write, and leaves nothing of this one in it.
func (p *Pool) finishWriter(w *writer, d *digest.Digest) (hashed int) {
	<-w.released
	if hashed = w.hashed; hashed > 0 {
		copyDigest(d, &w.digest)
	}
	w.digest, w.chunk = digest.Digest{}, nil
	p.writers.Put(w)
	return hashed
}

// isKeyed reports whether w writes to an HMAC.
func (w *writer) isKeyed() bool { return digest.IsKeyed(&w.digest) }

// bytesToBlockEnd returns how many bytes would complete the block that w's digest has
// begun, or zero if it has begun none.
func (w *writer) bytesToBlockEnd() int {
	_, _, buffered := digest.Progress(&w.digest)
	return -len(buffered) & (w.digest.BlockSize() - 1)
}

// unhashed returns what is left of w's chunk.
func (w *writer) unhashed() []byte { return w.chunk[w.hashed:] }

func newWriter() *writer {
	w := &writer{released: make(chan struct{}, 1)}
	w.runTaken = func() {
		g := w.taken // w may be released, and borrowed again, before the other members.
		w.taken = group{}
		g.run()
	}
	return w
}

// startGroup starts the group that w has taken, if it has taken one.
//
// A batch needs a large stack. On a goroutine of its own, which ends with the group, it
// leaves the stacks of the callers small. There may be many thousands of those.
func (w *writer) startGroup() {
	switch {
	case w.taken.count == 0:
	case w.taken.gainsFromLanes():
		go w.runTaken()
	default:
		w.taken.releaseAll()
	}
}

// copyDigest sets *dst to *src, and leaves no state of an HMAC in the registers.
func copyDigest(dst, src *digest.Digest) {
	*dst = *src
	if digest.IsKeyed(dst) {
		wipe.Registers()
	}
}

// inSynctestBubble reports whether the calling goroutine runs under testing/synctest.
// A channel that is made there ends the process if a goroutine outside that bubble
// uses it. Only the clock tells the two apart: in a bubble, a time has no monotonic
// reading for Round to remove.
func inSynctestBubble() bool {
	t := time.Now()
	return t == t.Round(0)
}
