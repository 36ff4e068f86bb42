package merkle_test

import (
	"bytes"
	"crypto/sha256"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/merkle"
)

// checkRoot checks the root and the error from Scheme.Root, a Builder and a Tree.
func checkRoot(t *testing.T, s merkle.Scheme, leaves []byte, want [32]byte, wantErr error) {
	t.Helper()
	check := func(way string, got [32]byte, err error) {
		t.Helper()
		if got != want || err != wantErr {
			t.Fatalf("%s of %d leaves = %x, %v; want %x, %v", way, len(leaves)/32, got, err, want, wantErr)
		}
	}
	root, err := s.Root(leaves)
	check("Root", root, err)

	b := s.NewBuilder()
	if err := b.Add(leaves); err != nil {
		t.Fatal(err)
	}
	copied := *b
	root, err = copied.Root()
	check("A copy of a Builder", root, err)
	root, err = b.Root()
	check("Builder", root, err)
	root, err = resume(t, b).Root()
	check("A resumed Builder", root, err)

	tree, err := s.NewTree(leaves)
	check("Tree", tree.Root(), err)

	tree, err = s.NewTree(nil)
	for leaf := range slices.Chunk(leaves, 32) {
		err = tree.Add(leaf)
	}
	check("A Tree that grew leaf by leaf", tree.Root(), err)
}

// The first plan tests every count in every scheme. The other plans divide the counts among
// themselves and the schemes, unless HASHCORE_LONG is set.
func TestEveryCount(t *testing.T) {
	all := countsToTest(2*batchLeaves+70, 4*batchLeaves+1)
	eachScheme(t, func(t *testing.T, ts testScheme) {
		leaves := randomLeaves(slices.Max(all))
		ref, plan := newReference(ts, slices.Clone(leaves)), 0
		hashtest.EachPlan(t, func(t *testing.T) {
			b, added := ts.scheme.NewBuilder(), 0
			plan++
			shared := plan > 1 && os.Getenv("HASHCORE_LONG") == ""
			for i, count := range all {
				if shared && (testSchemes[(i+plan)%len(testSchemes)] != ts || count > 200 && (i+plan)%3 != 0) {
					continue
				}
				want := ref.root(count)
				if got, err := ts.scheme.Root(leaves[:32*count]); got != want || err != nil {
					t.Fatalf("Root of %d leaves = %x, %v; want %x", count, got, err, want)
				}
				// The Builder goes on after each Root.
				if err := b.Add(leaves[32*added : 32*count]); err != nil {
					t.Fatal(err)
				}
				if got, err := b.Root(); got != want || err != nil {
					t.Fatalf("Builder of %d leaves = %x, %v; want %x", count, got, err, want)
				}
				added = count
			}
		})
		if !bytes.Equal(leaves, ref.leaves) {
			t.Error("the leaves changed")
		}
	})
}

func TestManyBatches(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes megabytes")
	}
	for _, ts := range unlimitedSchemes {
		ref := newReference(ts, randomLeaves(33*batchLeaves))
		rng, b := rand.New(rand.NewPCG(1, 2)), ts.scheme.NewBuilder()
		for count := 0; count < 30*batchLeaves; {
			n := rng.IntN(3 * batchLeaves)
			if rng.IntN(2) == 0 {
				n = batchLeaves - count%batchLeaves
			}
			b.Add(ref.leaves[32*count:][:32*n])
			count += n
			if got, _ := b.Root(); got != ref.root(count) {
				t.Fatalf("%s: the Builder is wrong at %d leaves", ts.name, count)
			}
			checkRoot(t, ts.scheme, ref.leaves[:32*count], ref.root(count), nil)
		}
	}
}

func TestSSZLimits(t *testing.T) {
	leaves := randomLeaves(10)
	for _, limit := range []uint64{1, 2, 3, 4, 5, 8, 9, 1 << 32, 1<<32 + 1, 1 << 63, 1<<63 + 1} {
		ts := testScheme{"ssz", merkle.SSZ(limit), limit}
		ref := newReference(ts, leaves)
		for _, count := range []int{0, 1, int(min(limit, 9))} {
			checkRoot(t, ts.scheme, leaves[:32*count], ref.root(count), nil)
		}
	}
}

func TestBadLeaves(t *testing.T) {
	leaves := randomLeaves(6)
	for _, c := range []struct {
		scheme merkle.Scheme
		size   int
	}{
		{merkle.RFC6962(), 1}, {merkle.Bitcoin(), 33}, {merkle.SSZ(0), 63}, {merkle.SSZ(1), 2 * 32}, {merkle.SSZ(5), 6 * 32},
	} {
		if root, err := c.scheme.Root(leaves[:c.size]); err == nil || root != [32]byte{} {
			t.Errorf("%+v: Root = %x, %v", c, root, err)
		}
		if tree, err := c.scheme.NewTree(leaves[:c.size]); err == nil || tree != nil {
			t.Errorf("%+v: NewTree = %v, %v", c, tree, err)
		}
		if c.scheme.NewBuilder().Add(leaves[:c.size]) == nil {
			t.Errorf("%+v: Add took them", c)
		}
	}

	s := merkle.SSZ(5)
	b := s.NewBuilder()
	if b.Add(leaves[:3*32]) != nil || b.Add(leaves[3*32:]) == nil || b.Add(leaves[3*32:][:40]) == nil || b.Add(leaves[3*32:5*32]) != nil {
		t.Fatal("Add does not hold the total to the limit")
	}
	want, _ := s.Root(leaves[:5*32])
	if got, err := b.Root(); got != want || err != nil {
		t.Errorf("after refusals, Root = %x, %v; want %x", got, err, want)
	}
}

func TestMutated(t *testing.T) {
	spans := []int{1, 2, 4, batchLeaves / 2, batchLeaves, 2 * batchLeaves}
	if testing.Short() {
		spans = spans[:3]
	}
	for _, span := range spans {
		// Three subtrees, and then the last again: the same root.
		honest := randomLeaves(3 * span)
		forged := slices.Concat(honest, honest[2*32*span:])
		root := newReference(bitcoin, honest).root(3 * span)
		checkRoot(t, bitcoin.scheme, honest, root, nil)
		checkRoot(t, bitcoin.scheme, forged, root, merkle.ErrMutated)

		tree, _ := bitcoin.scheme.NewTree(forged)
		if p, err := tree.Prove(0); err != nil || !bitcoin.scheme.Verify(root, uint64(4*span), p) {
			t.Errorf("span %d: the Tree is not usable: %v", span, err)
		}

		// Equal neighbours count only if they are siblings, and only in Bitcoin.
		for _, ts := range unlimitedSchemes {
			for first := range 2 {
				leaves := randomLeaves(3*span + 1)
				copy(leaves[(first+1)*32*span:], leaves[first*32*span:][:32*span])
				var want error
				if ts == bitcoin && first == 0 {
					want = merkle.ErrMutated
				}
				checkRoot(t, ts.scheme, leaves, newReference(ts, leaves).root(3*span+1), want)
			}
		}
	}
}

func TestEqualSiblingsInAnyBatch(t *testing.T) {
	count := 2*batchLeaves + 7
	for _, left := range []int{batchLeaves, batchLeaves - 2, count - 3} {
		leaves := randomLeaves(count)
		copy(leaves[32*left+32:], leaves[32*left:][:32])
		checkRoot(t, bitcoin.scheme, leaves, newReference(bitcoin, leaves).root(count), merkle.ErrMutated)
		if testing.Short() {
			break
		}
	}
}

func TestNearlyEqualSiblings(t *testing.T) {
	for at := range 32 {
		leaves := make([]byte, 64)
		leaves[at] = 1
		if _, err := merkle.Bitcoin().Root(leaves); err != nil {
			t.Errorf("they differ in byte %d: %v", at, err)
		}
	}
}

func TestAppendLeaves(t *testing.T) {
	eachScheme(t, func(t *testing.T, ts testScheme) {
		data, want := randomLeaves(20), []byte("kept")
		var records [][]byte
		for size := range 150 {
			record := data[size:][:size]
			leaf := sha256.Sum256(record)
			switch ts.name {
			case "rfc6962":
				leaf = sha256.Sum256(append([]byte{0}, record...))
			case "bitcoin":
				leaf = sha256.Sum256(leaf[:])
			default:
				record, leaf = record[:size%33], [32]byte{}
				copy(leaf[:], record)
			}
			records, want = append(records, record), append(want, leaf[:]...)
		}
		hashtest.EachPlan(t, func(t *testing.T) {
			dirty := append(bytes.Repeat([]byte{0xff}, len(want))[:0], "kept"...)
			for _, dst := range [][]byte{[]byte("kept"), dirty} {
				if got := ts.scheme.AppendLeaves(dst, records); !bytes.Equal(got, want) {
					t.Errorf("got %x, want %x", got, want)
				}
			}
		})
		if got := ts.scheme.AppendLeaves(nil, nil); len(got) != 0 {
			t.Errorf("no records gave %x", got)
		}

		own := [][]byte{data[:20], data[33:64]}
		want = ts.scheme.AppendLeaves(nil, own)
		if got := ts.scheme.AppendLeaves(data[:0], own); !bytes.Equal(got, want) {
			t.Errorf("in place: got %x, want %x", got, want)
		}
		wantPanic(t, "overlaps", func() { ts.scheme.AppendLeaves(data[:0], [][]byte{own[1], own[0]}) })
	})

	dst := make([]byte, 64)
	wantPanic(t, "record 1 has 33 bytes", func() { merkle.SSZ(0).AppendLeaves(dst[:0], [][]byte{{1}, make([]byte, 33)}) })
	if dst[0] != 0 {
		t.Error("it wrote before it panicked")
	}
}

func TestZeroValuesPanic(t *testing.T) {
	var s merkle.Scheme
	for _, call := range []func(){
		func() { s.AppendLeaves(nil, nil) },
		func() { s.Root(nil) },
		func() { s.NewBuilder() },
		func() { s.NewTree(nil) },
		func() { s.Verify([32]byte{}, 0, merkle.Proof{}) },
		func() { s.VerifyRecord([32]byte{}, 0, 0, make([]byte, 64), nil) },
		func() { s.VerifyBatch(nil, [32]byte{}, 0, nil) },
		func() { new(merkle.Builder).Add(nil) },
		func() { new(merkle.Builder).Root() },
		func() { new(merkle.Tree).Root() },
		func() { new(merkle.Tree).Prove(0) },
		func() { new(merkle.Tree).ProveAt(0, 0) },
		func() { new(merkle.Tree).RootAt(0) },
		func() { new(merkle.Tree).Add(nil) },
		func() { new(merkle.Tree).Set(nil, nil) },
		func() { new(merkle.Tree).ProveConsistency(0, 0) },
		func() { new(merkle.Builder).MarshalBinary() },
		func() { s.VerifyConsistency([32]byte{}, 0, [32]byte{}, 0, nil) },
	} {
		wantPanic(t, "zero Scheme", call)
	}
	if new(merkle.Builder).Count() != 0 || new(merkle.Tree).Count() != 0 {
		t.Error("a zero Builder or Tree has leaves")
	}
}
