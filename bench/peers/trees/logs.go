package main

import (
	"math/rand/v2"

	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/merkle/testonly"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/merkle"
)

const (
	largeLog   = 1_000_000
	growingLog = 10_000
)

func logRows() []row {
	const peer = "transparency-dev/merkle"
	return []row{
		{"RFC 6962 root of a million records of 64 bytes", peer, logRoot},
		{"`VerifyBatch` of 1,024 random proofs in that tree", peer, logProofs},
		{"`Builder`: a million leaves one by one, then the root", peer + "'s compact range", rootAfterAllLeaves},
		{"`Builder`: a root after each of 10,000 leaves", peer + "'s compact range", rootAfterEachLeaf},
		{"`Tree`: a root and a proof after each of 10,000 leaves", peer + "'s in-memory tree", proofAfterEachLeaf},
	}
}

func newCompactRange() *compact.Range {
	factory := compact.RangeFactory{Hash: rfc6962.DefaultHasher.HashChildren}
	return factory.NewEmptyRange(0)
}

func logRoot() (theirs, ours suite.Side) {
	scheme, records, leaves := merkle.RFC6962(), split(randomBytes(64*largeLog), 64), make([]byte, 32*largeLog)
	theirs = repeat(func() [32]byte {
		r := newCompactRange()
		for _, record := range records {
			check(r.Append(rfc6962.DefaultHasher.HashLeaf(record), nil))
		}
		return [32]byte(must(r.GetRootHash(nil)))
	})
	return theirs, repeat(func() [32]byte { return must(scheme.Root(scheme.AppendLeaves(leaves[:0], records))) })
}

func logProofs() (theirs, ours suite.Side) {
	scheme, rng := merkle.RFC6962(), rand.New(rand.NewPCG(1, 2))
	tree := must(scheme.NewTree(scheme.AppendLeaves(nil, split(randomBytes(64*largeLog), 64))))
	root, proofs, paths, ok := tree.Root(), make([]merkle.Proof, 1024), make([][][]byte, 1024), make([]bool, 1024)
	for i := range proofs {
		proofs[i] = must(tree.Prove(rng.Uint64N(largeLog)))
		paths[i] = split(proofs[i].Path, 32)
	}
	theirs = repeat(func() [32]byte {
		for i := range proofs {
			check(proof.VerifyInclusion(rfc6962.DefaultHasher, proofs[i].Index, largeLog, proofs[i].Leaf[:], paths[i], root[:]))
		}
		return root
	})
	return theirs, repeat(func() [32]byte {
		if !scheme.VerifyBatch(ok, root, largeLog, proofs) {
			panic("a good proof failed")
		}
		return root
	})
}

func rootAfterAllLeaves() (theirs, ours suite.Side) {
	leaves := split(randomBytes(32*largeLog), 32)
	theirs = repeat(func() [32]byte {
		r := newCompactRange()
		for _, leaf := range leaves {
			check(r.Append(leaf, nil))
		}
		return [32]byte(must(r.GetRootHash(nil)))
	})
	return theirs, repeat(func() [32]byte {
		b := merkle.RFC6962().NewBuilder()
		for _, leaf := range leaves {
			check(b.Add(leaf))
		}
		return must(b.Root())
	})
}

func rootAfterEachLeaf() (theirs, ours suite.Side) {
	leaves := split(randomBytes(32*growingLog), 32)
	theirs = repeat(func() (root [32]byte) {
		r := newCompactRange()
		for _, leaf := range leaves {
			check(r.Append(leaf, nil))
			root = [32]byte(must(r.GetRootHash(nil)))
		}
		return root
	})
	return theirs, repeat(func() (root [32]byte) {
		b := merkle.RFC6962().NewBuilder()
		for _, leaf := range leaves {
			check(b.Add(leaf))
			root = must(b.Root())
		}
		return root
	})
}

// proofAfterEachLeaf proves the newest leaf, as a log does for whoever submitted it.
func proofAfterEachLeaf() (theirs, ours suite.Side) {
	leaves := split(randomBytes(32*growingLog), 32)
	theirs = repeat(func() (root [32]byte) {
		tree := testonly.New(rfc6962.DefaultHasher)
		for i, leaf := range leaves {
			tree.Append(leaf)
			root = [32]byte(tree.Hash())
			must(tree.InclusionProof(uint64(i), tree.Size()))
		}
		return root
	})
	return theirs, repeat(func() (root [32]byte) {
		tree := must(merkle.RFC6962().NewTree(nil))
		for i, leaf := range leaves {
			check(tree.Add(leaf))
			root = tree.Root()
			must(tree.Prove(uint64(i)))
		}
		return root
	})
}
