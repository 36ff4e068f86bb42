package main

import (
	"bytes"
	"crypto"
	"slices"

	simd "github.com/minio/sha256-simd"
	"github.com/prysmaticlabs/gohashtree"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/internal/digest"
)

// Neither Go peer can be told not to use SHA-NI.

func sha256SIMD(w suite.Work, noSHA bool) []suite.Side {
	if w.Hash != crypto.SHA256 || w.Key != nil || noSHA {
		return nil
	}
	sums := make([][simd.Size]byte, len(w.Msgs))
	return []suite.Side{suite.Repeat(digest.Flatten(sums), func() {
		for i, msg := range w.Msgs {
			sums[i] = simd.Sum256(msg)
		}
	})}
}

// gohashtree takes only messages of 64 bytes that lie one after another.
func hashTree(w suite.Work, noSHA bool) []suite.Side {
	if w.Hash != crypto.SHA256 || w.Key != nil || noSHA || slices.ContainsFunc(w.Msgs, func(m []byte) bool { return len(m) != 64 }) {
		return nil
	}
	halves, sums := make([][32]byte, 2*len(w.Msgs)), make([][32]byte, len(w.Msgs))
	copy(digest.Flatten(halves), bytes.Join(w.Msgs, nil))
	return []suite.Side{suite.Repeat(digest.Flatten(sums), func() { gohashtree.HashChunks(sums, halves) })}
}
