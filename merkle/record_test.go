package merkle_test

import (
	"slices"
	"testing"

	"github.com/hashcore/hashcore/merkle"
)

func TestVerifyRecord(t *testing.T) {
	const count = 131 // Record i has i bytes.
	data := randomLeaves(count)
	eachScheme(t, func(t *testing.T, ts testScheme) {
		s, isSSZ := ts.scheme, ts != rfc6962 && ts != bitcoin
		var records [][]byte
		var leaves []byte
		for i := range count {
			record := data[i:][:i]
			records = append(records, record)
			if isSSZ {
				record = record[:min(i, 32)] // A longer record must not pass for its start.
			}
			leaves = s.AppendLeaves(leaves, [][]byte{record})
		}
		ref := newReference(ts, leaves)
		root := ref.root(count)
		for i, record := range records {
			index, path := uint64(i), ref.proof(count, i).Path
			want := !(isSSZ && i > 32 || ts == bitcoin && i == 64)
			if got := s.VerifyRecord(root, count, index, record, path); got != want {
				t.Errorf("for a record of %d bytes, got %v, want %v", i, got, want)
			}
			for fault, passes := range map[string]bool{
				"another record": s.VerifyRecord(root, count, index, slices.Concat(record, []byte{1}), path),
				"another index":  s.VerifyRecord(root, count, index^1, record, path),
				"another root":   s.VerifyRecord(ref.root(count-1), count, index, record, path),
				"a small count":  s.VerifyRecord(root, index, index, record, path),
				"a short path":   s.VerifyRecord(root, count, index, record, path[:len(path)-1]),
			} {
				if passes {
					t.Errorf("record %d passes with %s", i, fault)
				}
			}
		}
	})
}

// A light client takes the count from the path, so any two siblings hash to the root.
func TestTwoNodesDoNotPassForATransaction(t *testing.T) {
	s, ref := merkle.Bitcoin(), newReference(bitcoin, randomLeaves(8))
	for level := range 3 {
		proof := ref.proof(8, 0)
		node := ref.node(subtree{0, 1 << level, level})
		record, path := slices.Concat(node[:], proof.Path[32*level:][:32]), proof.Path[32*(level+1):]
		count := uint64(1) << (len(path) / 32)
		if !s.Verify(ref.root(8), count, merkle.Proof{Leaf: [32]byte(s.AppendLeaves(nil, [][]byte{record})), Path: path}) {
			t.Fatalf("the pair on level %d does not hash to the root", level)
		}
		if s.VerifyRecord(ref.root(8), count, 0, record, path) {
			t.Errorf("a pair on level %d passes for a transaction", level)
		}
	}
}

// A block may really hold 64 bytes whose second half is a forged transaction's txid.
func TestCountFromTheCoinbaseRefusesHalfATransaction(t *testing.T) {
	s, coinbase, forged := merkle.Bitcoin(), []byte("coinbase"), []byte("forged")
	mined := s.AppendLeaves(randomLeaves(1), [][]byte{forged})
	ref := newReference(bitcoin, s.AppendLeaves(nil, [][]byte{coinbase, mined}))
	root, path := ref.root(2), slices.Concat(mined[:32], ref.proof(2, 1).Path)
	if !s.VerifyRecord(root, 4, 3, forged, path) {
		t.Fatal("the forgery does not hash to the root")
	}
	if !s.VerifyRecord(root, 2, 0, coinbase, ref.proof(2, 0).Path) || s.VerifyRecord(root, 2, 1, forged, path) {
		t.Error("the coinbase's count refuses the coinbase, or accepts the forgery")
	}
}
