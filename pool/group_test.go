package pool

import (
	"hash"
	"runtime/debug"
	"slices"
	"sync"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// prefix leaves bytes in each digest's buffer, which a failed batch must not lose.
var prefix = testData[len(testData)-77:]

// groupOf returns a group of p with a writer for each chunk, as a queue would hold them,
// and the hashes that those writers belong to.
func groupOf(p *Pool, newHash func() hash.Hash, chunks ...[]byte) (g group, hashes []hash.Hash) {
	for _, chunk := range chunks {
		h := p.Wrap(newHash())
		h.Write(prefix)
		hashes = append(hashes, h)
		g.add(p.borrowWriter(digest.Of(h), chunk))
	}
	return g, hashes
}

// chunksOf returns count different chunks of the given size.
func chunksOf(count, size int) (chunks [][]byte) {
	for i := range count {
		chunks = append(chunks, testData[i*1001:][:size])
	}
	return chunks
}

// runAndCheck runs a group with the given chunks, and returns how much of each chunk was
// hashed. It checks that every digest has absorbed exactly that, that every member was
// released, and that no copy of a state is left.
func runAndCheck(t *testing.T, newHash func() hash.Hash, chunks [][]byte) (hashed []int) {
	t.Helper()
	p := new(Pool)
	g, hashes := groupOf(p, newHash, chunks...)
	before := g
	g.run()
	for i, w := range before.members() {
		if len(w.released) != 1 {
			t.Fatalf("member %d was not released", i)
		}
		hashed = append(hashed, p.finishWriter(w, digest.Of(hashes[i])))
		checkSum(t, "a member", hashes[i], sumOf(newHash, prefix, chunks[i][:hashed[i]]))
		if w.digest != (digest.Digest{}) {
			t.Errorf("member %d keeps a copy of its state", i)
		}
	}
	return hashed
}

// The sizes go up to MaxLanes whatever this CPU has, since other CPUs have that many.
func TestGroupHashesEqualChunksWhole(t *testing.T) {
	a, newHash := laneAlgorithm(t)
	newHMAC := func() hash.Hash { return hmac.New(newHash, testKey) }
	for count := 1; count <= kernel.MaxLanes; count++ {
		want := 5000
		if count < a.MinBatch() {
			want = 0
		}
		for i, got := range runAndCheck(t, newHMAC, chunksOf(count, 5000)) {
			if got != want {
				t.Errorf("in a group of %d, member %d had %d bytes hashed, want %d", count, i, got, want)
			}
		}
	}
}

// aboutMinChunk reports whether n is minChunk, cut back to the end of a block.
func aboutMinChunk(n int) bool { return minChunk-kernel.MaxBlockSize < n && n <= minChunk }

func TestLanesEndTogetherWhateverIsBuffered(t *testing.T) {
	a, newHash := laneAlgorithm(t)
	g, _ := groupOf(new(Pool), newHash, chunksOf(kernel.MaxLanes, 5000)...)
	for i, w := range g.members() {
		w.digest.Write(testData[:i*17])
		w.chunk = w.chunk[:5000-i*11]
	}
	chunks, blocks := make([][]byte, g.count), map[int]bool{}
	g.cutChunks(chunks)
	for i, w := range g.members() {
		_, rest := digest.FillBlock(&w.digest, chunks[i])
		blocks[a.WholeBlocks(len(rest))] = true
	}
	if len(blocks) != 1 {
		t.Errorf("the lanes have these numbers of blocks: %v", blocks)
	}
}

// A second short member has a full channel, which stops the group just after it has
// released the first. The test can then see how far the long chunks have got.
func TestShortMemberIsReleasedFirst(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	chunks := chunksOf(kernel.MaxLanes, maxChunk)
	chunks[2], chunks[3] = chunks[2][:minChunk], chunks[3][:minChunk]
	g, _ := groupOf(new(Pool), newHash, chunks...)
	long, short, blocker := g.writers[1], g.writers[2], g.writers[3]
	blocker.released <- struct{}{}

	var running sync.WaitGroup
	running.Go(g.run)
	<-short.released
	if got := long.hashed; !aboutMinChunk(got) {
		t.Errorf("the short member waited for %d bytes of a long chunk, want about %d", got, minChunk)
	}
	<-blocker.released
	running.Wait()
	if len(long.unhashed()) != 0 {
		t.Errorf("%d bytes of the long chunk are left", len(long.unhashed()))
	}
}

func TestGroupStopsWhenHalfOfItHasLeft(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	chunks := append(chunksOf(kernel.MaxLanes/2, maxChunk), chunksOf(kernel.MaxLanes/2, minChunk)...)
	if got := runAndCheck(t, newHash, chunks)[0]; !aboutMinChunk(got) {
		t.Errorf("a long member had %d bytes hashed, want about %d", got, minChunk)
	}
}

func TestFaultLeavesEveryMemberAsItWas(t *testing.T) {
	hashtest.EachPlan(t, func(t *testing.T) {
		_, newHash := laneAlgorithm(t)
		const size = 40 << 10
		for _, good := range []int{0, 10, size / 2, size - 1} {
			for _, faulty := range []int{0, 1, kernel.MaxLanes - 1} {
				chunks := chunksOf(kernel.MaxLanes, size)
				chunks[faulty] = hashtest.Overrun(t, good, size)
				for i, got := range runAndCheck(t, newHash, chunks) {
					if got != 0 {
						t.Errorf("member %d counts %d bytes as hashed after a fault", i, got)
					}
				}
			}
		}
		if debug.SetPanicOnFault(false) {
			t.Error("the group's goroutine is left with SetPanicOnFault on")
		}
	})
}

// The first batch succeeds and the second faults. The members' copies of their digests
// are then useless, so the first batch must not count for them either.
func TestFaultInALaterBatch(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	chunks := chunksOf(kernel.MaxLanes, maxChunk)
	chunks[0], chunks[1] = chunks[0][:minChunk], hashtest.Overrun(t, 2*minChunk, maxChunk)
	want := make([]int, len(chunks))
	want[0] = minChunk
	if got := runAndCheck(t, newHash, chunks); !slices.Equal(got, want) {
		t.Errorf("the members had %v bytes hashed, want %v", got, want)
	}
}

// Only the faulty writers ask for faults to be panics. If one of their faults were
// to reach another goroutine, it would end the process.
func TestFaultSurfacesInItsOwnWriter(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	const writes, size = 10, 8 << 10
	bad := hashtest.Overrun(t, size/2, size)
	eachProcessorCount(t, func(t *testing.T) {
		p, _ := poolWithOneShard()
		var running sync.WaitGroup
		for i, chunk := range chunksOf(24, size) {
			running.Go(func() {
				got, want := p.Wrap(newHash()), newHash()
				for range writes {
					if i%6 == 0 {
						if !faults(func() { got.Write(bad) }) {
							t.Errorf("writer %d saw no fault", i)
						}
						got.Reset()
						want.Reset()
					}
					got.Write(chunk)
					want.Write(chunk)
				}
				checkSum(t, "a writer", got, want.Sum(nil))
			})
		}
		running.Wait()
	})
}

// faults reports whether call touches memory that it may not.
func faults(call func()) (faulted bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _, faulted = recover().(interface{ Addr() uintptr }) }()
	call()
	return false
}
