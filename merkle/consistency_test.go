package merkle_test

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/merkle"
)

// consistencyPath is the recursive definition in RFC 6962, section 2.1.2: the proof,
// within s, for the old tree of oldCount leaves.
func (ref reference) consistencyPath(s subtree, oldCount int) []byte {
	if oldCount == 0 || oldCount == s.to && s.from == 0 {
		return nil
	}
	if oldCount == s.to {
		node := ref.node(s)
		return node[:]
	}
	own, other := s.halves()
	if other.from == other.to {
		return ref.consistencyPath(own, oldCount)
	}
	if oldCount > own.to {
		own, other = other, own
	}
	sibling := ref.node(other)
	return append(ref.consistencyPath(own, oldCount), sibling[:]...)
}

func TestConsistencyVector(t *testing.T) {
	scheme := merkle.RFC6962()
	tree, _ := scheme.NewTree(scheme.AppendLeaves(nil, [][]byte{[]byte("r0"), []byte("r1"), []byte("r2")}))
	want := unhex("585a1e05526717505c5d89ea40947888a3ab2fd847b84a82aee7d740b974c2fa")[0] // from transparency-dev/merkle
	if got, err := tree.ProveConsistency(2, 3); !bytes.Equal(got, want) || err != nil {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
}

func TestEveryConsistencyProof(t *testing.T) {
	counts := countsToTest(70, batchLeaves+1)
	ref := newReference(rfc6962, randomLeaves(slices.Max(counts)))
	tree, _ := ref.scheme.NewTree(ref.leaves)
	for i, count := range counts {
		for _, oldCount := range counts[:i+1] {
			want := ref.consistencyPath(ref.whole(count), oldCount)
			if got, err := tree.ProveConsistency(uint64(oldCount), uint64(count)); !bytes.Equal(got, want) || err != nil {
				t.Fatalf("from %d to %d: got %x, %v; want %x", oldCount, count, got, err, want)
			}
			if !ref.scheme.VerifyConsistency(ref.root(oldCount), uint64(oldCount), ref.root(count), uint64(count), want) {
				t.Fatalf("the proof from %d to %d does not verify", oldCount, count)
			}
		}
	}
}

// eachBitFlipped calls check once for each bit of data, with only that bit changed.
func eachBitFlipped(data []byte, check func()) {
	for bit := range 8 * len(data) {
		data[bit/8] ^= 1 << (bit % 8)
		check()
		data[bit/8] ^= 1 << (bit % 8)
	}
}

var hugeCounts = []uint64{1<<63 - 1, 1 << 63, 1<<63 + 1, math.MaxUint64 - 1, math.MaxUint64}

func TestBadConsistencyProofs(t *testing.T) {
	maxCount := 13
	if testing.Short() {
		maxCount = 4
	}
	ref := newReference(rfc6962, randomLeaves(maxCount))
	for count := range maxCount + 1 {
		for oldCount := range count + 1 {
			oldRoot, root, path := ref.root(oldCount), ref.root(count), ref.consistencyPath(ref.whole(count), oldCount)
			from, to := uint64(oldCount), uint64(count)
			refuse := func(fault string, from, to uint64, path []byte) {
				if ref.scheme.VerifyConsistency(oldRoot, from, root, to, path) {
					t.Fatalf("the proof from %d to %d verifies with %s", oldCount, count, fault)
				}
			}
			eachBitFlipped(path, func() { refuse("a changed path", from, to, path) })
			eachBitFlipped(oldRoot[:], func() { refuse("a changed old root", from, to, path) })
			for n := range path {
				refuse("the end cut off", from, to, path[:n])
				refuse("the start cut off", from, to, path[n+1:])
			}
			for _, extra := range [][]byte{{0}, make([]byte, 32), oldRoot[:], root[:], make([]byte, 100*32)} {
				refuse("more at the end", from, to, slices.Concat(path, extra))
				refuse("more at the start", from, to, slices.Concat(extra, path))
			}
			for _, huge := range hugeCounts {
				refuse("a huge old count", huge, to, path)
			}
			if oldCount == 0 && count > 0 {
				continue // Every tree extends the empty one, whatever its root and count.
			}
			eachBitFlipped(root[:], func() { refuse("a changed root", from, to, path) })
			if oldCount == 0 {
				continue
			}
			refuse("an old count of 0", 0, to, path)
			for _, huge := range hugeCounts {
				refuse("a huge count", from, huge, path)
			}
		}
	}
	other := ref.root(1)
	if ref.scheme.VerifyConsistency(other, 0, other, 0, nil) {
		t.Error("an empty tree verifies with a root that is not the empty tree's")
	}
}

// A uniformLog is a log whose leaves are all zero. Its complete subtrees of one height are
// all equal, so its roots and proofs can be computed for any count.
type uniformLog [64][32]byte

func newUniformLog() *uniformLog {
	var log uniformLog
	for height := range 63 {
		log[height+1] = rfc6962.parent(log[height], log[height])
	}
	return &log
}

func (log *uniformLog) root(count uint64) [32]byte {
	height := bits.Len64(count) - 1
	if count == 1<<height {
		return log[height]
	}
	return rfc6962.parent(log[height], log.root(count-1<<height))
}

// path is SUBPROOF of RFC 6962, section 2.1.2.
func (log *uniformLog) path(oldCount, count uint64, isOldRoot bool) []byte {
	if oldCount == count {
		if isOldRoot {
			return nil
		}
		node := log.root(count)
		return node[:]
	}
	left := uint64(1) << (bits.Len64(count-1) - 1)
	if oldCount <= left {
		sibling := log.root(count - left)
		return append(log.path(oldCount, left, isOldRoot), sibling[:]...)
	}
	sibling := log.root(left)
	return append(log.path(oldCount-left, count-left, false), sibling[:]...)
}

func TestConsistencyOfHugeCounts(t *testing.T) {
	log, counts := newUniformLog(), append([]uint64{1, 3, 1<<32 + 1}, hugeCounts...)
	if testing.Short() {
		counts = []uint64{3, 1<<63 + 1, math.MaxUint64}
	}
	for i, count := range counts {
		for _, oldCount := range counts[:i+1] {
			verifies := func(path []byte) bool {
				return merkle.RFC6962().VerifyConsistency(log.root(oldCount), oldCount, log.root(count), count, path)
			}
			path := log.path(oldCount, count, true)
			if !verifies(path) {
				t.Errorf("the proof from %d to %d does not verify", oldCount, count)
			}
			for n := 0; n < len(path); n += 32 {
				if verifies(path[:n]) {
					t.Errorf("%d bytes of the proof from %d to %d verify", n, oldCount, count)
				}
			}
		}
	}
}

func TestConsistencyRefusesBadArguments(t *testing.T) {
	tree, _ := merkle.RFC6962().NewTree(randomLeaves(5))
	_, err := tree.ProveConsistency(4, 3)
	wantError(t, err, "old count 4 is more than the new count 3")
	for _, count := range append([]uint64{6}, hugeCounts...) {
		_, err = tree.ProveConsistency(1, count)
		wantError(t, err, "more than the tree's 5 leaves")
	}
	for _, ts := range []testScheme{bitcoin, ssz} {
		ref := newReference(ts, randomLeaves(2))
		tree, _ := ts.scheme.NewTree(ref.leaves)
		_, err := tree.ProveConsistency(1, 2)
		wantError(t, err, "only RFC 6962")
		if ts.scheme.VerifyConsistency(ref.root(1), 1, ref.root(2), 2, ref.leaves[32:]) || ts.scheme.VerifyConsistency(ref.root(2), 2, ref.root(2), 2, nil) {
			t.Errorf("%s verifies a consistency proof", ts.name)
		}
	}
}

// VerifyConsistency passes the one right proof for two counts, and nothing else.
func FuzzVerifyConsistency(f *testing.F) {
	ref := newReference(rfc6962, randomLeaves(255))
	f.Add(uint8(3), uint8(7), ref.consistencyPath(ref.whole(7), 3))
	f.Add(uint8(4), uint8(200), ref.consistencyPath(ref.whole(200), 4))
	f.Fuzz(func(t *testing.T, oldCount, count uint8, path []byte) {
		want := oldCount <= count && bytes.Equal(path, ref.consistencyPath(ref.whole(int(count)), int(oldCount)))
		if got := ref.scheme.VerifyConsistency(ref.root(int(oldCount)), uint64(oldCount), ref.root(int(count)), uint64(count), path); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
