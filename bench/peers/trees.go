package main

import (
	"encoding/binary"
	"slices"

	"github.com/prysmaticlabs/gohashtree"
	"github.com/transparency-dev/merkle/compact"
	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/merkle/testonly"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/bench/internal/rows"
)

// transparencyDev does the jobs on logs. It uses a compact range, and its in-memory tree for proofs.
func transparencyDev(w harness.Work) []harness.Side {
	hasher := rfc6962.DefaultHasher
	var work func() [32]byte
	switch w.Job {
	case harness.LogOfRecords, harness.LogOfLeaves, harness.RootAfterEach:
		work = func() [32]byte {
			r := (&compact.RangeFactory{Hash: hasher.HashChildren}).NewEmptyRange(0)
			for _, leaf := range w.Msgs {
				if w.Job == harness.LogOfRecords {
					leaf = hasher.HashLeaf(leaf)
				}
				if harness.Check(r.Append(leaf, nil)); w.Job == harness.RootAfterEach {
					harness.Must(r.GetRootHash(nil))
				}
			}
			return [32]byte(harness.Must(r.GetRootHash(nil)))
		}
	case harness.ProveEach:
		work = func() (root [32]byte) {
			tree := testonly.New(hasher)
			for i, leaf := range w.Msgs {
				tree.Append(leaf)
				root = [32]byte(tree.Hash())
				harness.Must(tree.InclusionProof(uint64(i), tree.Size()))
			}
			return root
		}
	case harness.VerifyProofs:
		root, proofs := w.Msgs[0], slices.Collect(slices.Chunk(w.Msgs[1:], 3))
		paths := make([][][]byte, len(proofs))
		for i, p := range proofs {
			paths[i] = slices.Collect(slices.Chunk(p[2], 32))
		}
		work = func() [32]byte {
			for i, p := range proofs {
				harness.Check(proof.VerifyInclusion(hasher, binary.BigEndian.Uint64(p[0]), harness.ProvedLogSize, p[1], paths[i], root))
			}
			return [32]byte(root)
		}
	default:
		return nil
	}
	return []harness.Side{rows.GivesRoot(work)}
}

// A hashtreeRoot computes an SSZ root with gohashtree, a level at a time, as that library's
// users do. Its buffers are made once, so that it is timed at its best.
type hashtreeRoot struct{ chunks, scratch, zeros [][32]byte }

func newHashtreeRoot(leaves [][]byte, height int) hashtreeRoot {
	chunks := make([][32]byte, len(leaves), len(leaves)+1)
	for i, leaf := range leaves {
		chunks[i] = [32]byte(leaf)
	}
	return hashtreeRoot{chunks, make([][32]byte, len(chunks)/2+2), rows.ZeroSubtrees(height)}
}

func (r hashtreeRoot) compute() [32]byte {
	nodes := r.chunks
	for level := range r.zeros {
		if len(nodes)%2 == 1 {
			nodes = append(nodes, r.zeros[level])
		}
		harness.Check(gohashtree.Hash(r.scratch, nodes))
		nodes = r.scratch[:len(nodes)/2]
	}
	return nodes[0]
}
