package main

import (
	"bytes"
	"crypto"
	"math/bits"
	"slices"

	simd "github.com/minio/sha256-simd"
	"github.com/prysmaticlabs/gohashtree"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/bench/internal/rows"
	"github.com/hashcore/hashcore/internal/digest"
)

// Neither Go peer can be told not to use SHA-NI.

func sha256SIMD(w harness.Work) []harness.Side {
	if w.Hash != crypto.SHA256 || w.Key != nil || noSHA {
		return nil
	}
	sums := make([][simd.Size]byte, len(w.Msgs))
	return []harness.Side{harness.Repeat(digest.Flatten(sums), func() {
		for i, msg := range w.Msgs {
			sums[i] = simd.Sum256(msg)
		}
	})}
}

// gohashtree takes only messages of 64 bytes that lie one after another.
func hashTree(w harness.Work) []harness.Side {
	if w.Job == harness.SSZRoot {
		return []harness.Side{rows.GivesRoot(newHashtreeRoot(w.Msgs, bits.Len(uint(len(w.Msgs)-1))).compute)}
	}
	if w.Hash != crypto.SHA256 || w.Key != nil || noSHA || slices.ContainsFunc(w.Msgs, func(m []byte) bool { return len(m) != 64 }) {
		return nil
	}
	halves, sums := make([][32]byte, 2*len(w.Msgs)), make([][32]byte, len(w.Msgs))
	copy(digest.Flatten(halves), bytes.Join(w.Msgs, nil))
	return []harness.Side{harness.Repeat(digest.Flatten(sums), func() { gohashtree.HashChunks(sums, halves) })}
}
