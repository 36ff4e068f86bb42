package rows

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/merkle"
)

const largeLog, growingLog = harness.ProvedLogSize, 10_000

// A plainLog is an RFC 6962 log on crypto/sha256 that stores each complete node, by its level.
type plainLog [][][32]byte

func plainNode(left, right [32]byte) [32]byte {
	node := [65]byte{1}
	copy(node[1:], left[:])
	copy(node[33:], right[:])
	return sha256.Sum256(node[:])
}

func (l *plainLog) add(node [32]byte) {
	for level := 0; ; level++ {
		if level == len(*l) {
			*l = append(*l, nil)
		}
		nodes := append((*l)[level], node)
		if (*l)[level] = nodes; len(nodes)%2 == 1 {
			return
		}
		node = plainNode(nodes[len(nodes)-2], node)
	}
}

// appendEdge appends the nodes that have no parent yet, lowest first. They are the proof
// of the next leaf, and they give the root.
func (l plainLog) appendEdge(edge [][32]byte) [][32]byte {
	for _, nodes := range l {
		if len(nodes)%2 == 1 {
			edge = append(edge, nodes[len(nodes)-1])
		}
	}
	return edge
}

func (l plainLog) root() [32]byte {
	edge := l.appendEdge(make([][32]byte, 0, 32))
	root := edge[0]
	for _, left := range edge[1:] {
		root = plainNode(left, root)
	}
	return root
}

// logCase returns the case of a job on a log. The baseline adds each leaf to a plainLog.
func logCase(job harness.Job, msgs [][]byte, ours func() [32]byte) Case {
	return Case{Items: len(msgs), Work: harness.Work{Job: job, Msgs: msgs}, Ours: GivesRoot(ours), Baseline: GivesRoot(func() [32]byte {
		var log plainLog
		record := make([]byte, 1, 1+len(msgs[0]))
		for _, msg := range msgs {
			if job == harness.ProveEach {
				log.appendEdge(nil)
			}
			if job == harness.LogOfRecords {
				log.add(sha256.Sum256(append(record, msg...)))
			} else {
				log.add([32]byte(msg))
			}
			if job == harness.RootAfterEach || job == harness.ProveEach {
				log.root()
			}
		}
		return log.root()
	})}
}

func logOfRecords() Case {
	scheme, records, leaves := merkle.RFC6962(), equal(largeLog, 64), make([]byte, 32*largeLog)
	return logCase(harness.LogOfRecords, records, func() [32]byte { return harness.Must(scheme.Root(scheme.AppendLeaves(leaves[:0], records))) })
}

func rootAfterAllLeaves() Case {
	leaves := equal(largeLog, 32)
	return logCase(harness.LogOfLeaves, leaves, func() [32]byte {
		b := merkle.RFC6962().NewBuilder()
		for _, leaf := range leaves {
			harness.Check(b.Add(leaf))
		}
		return harness.Must(b.Root())
	})
}

func treeAfterAllLeaves() Case {
	leaves := equal(largeLog, 32)
	return logCase(harness.LogOfLeaves, leaves, func() [32]byte {
		tree := harness.Must(merkle.RFC6962().NewTree(nil))
		for _, leaf := range leaves {
			harness.Check(tree.Add(leaf))
		}
		return tree.Root()
	})
}

func rootAfterEachLeaf() Case {
	leaves := equal(growingLog, 32)
	return logCase(harness.RootAfterEach, leaves, func() (root [32]byte) {
		b := merkle.RFC6962().NewBuilder()
		for _, leaf := range leaves {
			harness.Check(b.Add(leaf))
			root = harness.Must(b.Root())
		}
		return root
	})
}

// proofAfterEachLeaf proves the newest leaf, as a log does for whoever submitted it.
func proofAfterEachLeaf() Case {
	leaves := equal(growingLog, 32)
	return logCase(harness.ProveEach, leaves, func() (root [32]byte) {
		tree := harness.Must(merkle.RFC6962().NewTree(nil))
		for i, leaf := range leaves {
			harness.Check(tree.Add(leaf))
			root = tree.Root()
			harness.Must(tree.Prove(uint64(i)))
		}
		return root
	})
}

func logProofs() Case {
	scheme, random := merkle.RFC6962(), rand.New(rand.NewPCG(1, 2))
	tree := harness.Must(scheme.NewTree(scheme.AppendLeaves(nil, equal(largeLog, 64))))
	root, proofs, ok := tree.Root(), make([]merkle.Proof, 1024), make([]bool, 1024)
	work := harness.Work{Job: harness.VerifyProofs, Msgs: [][]byte{root[:]}}
	for i := range proofs {
		proofs[i] = harness.Must(tree.Prove(random.Uint64N(largeLog)))
		work.Msgs = append(work.Msgs, binary.BigEndian.AppendUint64(nil, proofs[i].Index), proofs[i].Leaf[:], proofs[i].Path)
	}
	rootIf := func(valid bool) [32]byte {
		if !valid {
			panic("a good proof failed")
		}
		return root
	}
	return Case{Items: len(proofs), Work: work,
		Ours: GivesRoot(func() [32]byte { return rootIf(scheme.VerifyBatch(ok, root, largeLog, proofs)) }),
		Baseline: GivesRoot(func() [32]byte {
			for _, p := range proofs {
				rootIf(scheme.Verify(root, largeLog, p))
			}
			return root
		})}
}
