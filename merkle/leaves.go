package merkle

import (
	"strconv"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/internal/tree"
	"github.com/hashcore/hashcore/sha256"
)

// AppendLeaves appends to dst the leaf hash of each record. For Bitcoin that is
// the txid of a transaction serialized without its witness. For SSZ it is the
// record itself, padded with zeros.
//
// A record may overlap its own leaf. If it overlaps another record's leaf, or is an SSZ
// chunk of over 32 bytes, the call panics before it writes anything.
func (s Scheme) AppendLeaves(dst []byte, records [][]byte) []byte {
	s.mustBeSet()
	if s.rule == tree.SSZ {
		return appendSSZChunks(dst, records)
	}
	prefix := sha256.New()
	if s.rule == tree.RFC6962 {
		prefix.Write([]byte{0})
	}
	extended := sha256.AppendBatch(dst, prefix, records)
	if s.rule == tree.Bitcoin {
		s.rule.HashAgain(extended[len(dst):])
	}
	return extended
}

// appendSSZChunks appends to dst each record, padded with zeros to 32 bytes.
func appendSSZChunks(dst []byte, records [][]byte) []byte {
	for i, record := range records {
		if len(record) > nodeSize {
			panic("hashcore/merkle: record " + strconv.Itoa(i) + " has " + strconv.Itoa(len(record)) + " bytes; an SSZ chunk has at most 32")
		}
		preempt.Loop(i)
	}
	dst, leaves := batch.Reserve("merkle", dst, nodeSize, records)
	for i, record := range records {
		leaf := leaves[i*nodeSize:][:nodeSize]
		clear(leaf[copy(leaf, record):])
		preempt.Loop(i)
	}
	return dst
}
