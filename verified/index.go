package verified

import (
	"bytes"
	"slices"

	"github.com/hashcore/hashcore/internal/kernel"
)

// An index is a stored format, which docs/verified.md specifies: a header, and then the
// state after each whole segment. Every later release must be able to use version 1.
//
// It has no initial value, size or digest, so nothing can take those from it. It needs no
// checksum either, because Open checks each state against the file.
const indexVersion = 1

// indexHeader returns the bytes that begin an index for alg.
func indexHeader(alg kernel.Algorithm) []byte {
	return []byte{'h', 'c', 'v', 'i', indexVersion, byte(alg.Hash())}
}

// marshalIndex returns the index that holds the given states of alg.
func marshalIndex(alg kernel.Algorithm, states []byte) []byte {
	return slices.Concat(indexHeader(alg), states)
}

// statesInIndex returns the part of index that could be the first states of a file with the
// given size. That is nothing if the index is of another version or algorithm.
func statesInIndex(index []byte, alg kernel.Algorithm, size int64) []byte {
	states, ok := bytes.CutPrefix(index, indexHeader(alg))
	if !ok {
		return nil
	}
	count := min(len(states)/alg.StateSize(), int(size/segmentSize))
	return states[:count*alg.StateSize()]
}
