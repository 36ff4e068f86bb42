package merkle_test

import (
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/merkle"
)

// batchLeaves is how many leaves the package hashes up to their common ancestor together.
const batchLeaves = 1024

// A testScheme is a scheme, with the name and the limit that a reference needs to follow it.
type testScheme struct {
	name   string
	scheme merkle.Scheme
	limit  uint64
}

var (
	rfc6962 = testScheme{"rfc6962", merkle.RFC6962(), 0}
	bitcoin = testScheme{"bitcoin", merkle.Bitcoin(), 0}
	ssz     = testScheme{"ssz", merkle.SSZ(0), 0}
)

var unlimitedSchemes = []testScheme{rfc6962, bitcoin, ssz}

var testSchemes = []testScheme{
	rfc6962, bitcoin, ssz,
	{"ssz-5000", merkle.SSZ(5000), 5000},
	{"ssz-max", merkle.SSZ(math.MaxUint64), math.MaxUint64},
}

func eachScheme(t *testing.T, body func(*testing.T, testScheme)) {
	for _, ts := range testSchemes {
		t.Run(ts.name, func(t *testing.T) { body(t, ts) })
	}
}

func (ts testScheme) parent(left, right [32]byte) [32]byte {
	pair := slices.Concat(left[:], right[:])
	switch ts.name {
	case "rfc6962":
		return sha256.Sum256(append([]byte{1}, pair...))
	case "bitcoin":
		once := sha256.Sum256(pair)
		return sha256.Sum256(once[:])
	}
	return sha256.Sum256(pair)
}

// A reference computes the tree over any prefix of some leaves, with plain recursive
// code. It remembers its subtrees, because the prefixes share them.
type reference struct {
	testScheme
	leaves []byte
	known  map[subtree][32]byte
}

// A subtree has the leaves from index from up to, but not including, index to.
type subtree struct{ from, to, height int }

func newReference(ts testScheme, leaves []byte) reference {
	return reference{ts, leaves, map[subtree][32]byte{}}
}

// whole returns the subtree that is the tree over the first count leaves.
func (ref reference) whole(count int) subtree {
	height := 0
	for height < 64 && 1<<height < max(uint64(count), ref.limit) {
		height++
	}
	return subtree{0, count, height}
}

func (s subtree) halves() (left, right subtree) {
	middle := s.from + int(min(uint64(s.to-s.from), 1<<(s.height-1)))
	return subtree{s.from, middle, s.height - 1}, subtree{middle, s.to, s.height - 1}
}

// node returns the root of s.
func (ref reference) node(s subtree) (node [32]byte) {
	if s.from == s.to {
		s = subtree{0, 0, s.height}
	}
	if node, ok := ref.known[s]; ok {
		return node
	}
	defer func() { ref.known[s] = node }()
	switch {
	case s.from == s.to && ref.name == "rfc6962":
		return sha256.Sum256(nil)
	case s.from == s.to && s.height == 0:
		return [32]byte{}
	case s.height == 0:
		return [32]byte(ref.leaves[32*s.from:])
	}
	left, right := s.halves()
	switch {
	case right.from == right.to && ref.name == "rfc6962":
		return ref.node(left)
	case right.from == right.to && ref.name == "bitcoin":
		right = left
	}
	return ref.parent(ref.node(left), ref.node(right))
}

func (ref reference) root(count int) [32]byte { return ref.node(ref.whole(count)) }

// path returns the siblings between the leaf with the given index and the root of s.
func (ref reference) path(s subtree, index int) []byte {
	if s.height == 0 {
		return nil
	}
	own, other := s.halves()
	if index >= other.from {
		own, other = other, own
	}
	switch {
	case other.from == other.to && ref.name == "rfc6962":
		return ref.path(own, index)
	case other.from == other.to && ref.name == "bitcoin":
		other = own
	}
	sibling := ref.node(other)
	return append(ref.path(own, index), sibling[:]...)
}

func (ref reference) proof(count, index int) merkle.Proof {
	return merkle.Proof{Index: uint64(index), Leaf: [32]byte(ref.leaves[32*index:]), Path: ref.path(ref.whole(count), index)}
}

// randomLeaves returns the same leaves each time.
func randomLeaves(count int) []byte {
	leaves := make([]byte, 32*count)
	rand.NewChaCha8([32]byte{}).Read(leaves)
	return leaves
}

// countsToTest returns every count up to dense. Up to maxCount it adds those around each
// power of two and each multiple of batchLeaves. In a short test it returns only a few.
func countsToTest(dense, maxCount int) []int {
	var all []int
	if testing.Short() {
		return []int{0, 1, 2, 3, 4, 5, 6, 7, 33, batchLeaves + 3}
	}
	for n := range maxCount + 1 {
		near := func(d int) bool { m := n + d; return m&(m-1) == 0 || m%batchLeaves == 0 }
		if n <= dense || near(-1) || near(0) || near(1) {
			all = append(all, n)
		}
	}
	return all
}

// wantPanic fails the test unless call panics with a message that contains cause.
func wantPanic(t *testing.T, cause string, call func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, cause) {
			t.Errorf("panic: %s; want one that says %q", got, cause)
		}
	}()
	call()
}
