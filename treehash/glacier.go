package treehash

import (
	"errors"
	"hash"
	"strconv"

	"github.com/hashcore/hashcore/internal/tree"
)

// NewGlacier returns a hash that computes the SHA-256 tree hash of Amazon
// Glacier, over chunks of 1 MiB, as its developer guide defines it under
// "Computing Checksums". An empty file gives the SHA-256 of nothing. The hash
// buffers 1 MiB for each lane of this CPU, and at most 16 MiB.
//
// The tree hash does not fix the file's size: a file of 64 bytes that holds the root's
// two children has the same tree hash. To check a file, compare its size too.
func NewGlacier() hash.Hash { return tree.NewFileHash(tree.GlacierFormat) }

// JoinGlacier returns an archive's tree hash from the tree hashes of its parts. parts
// holds them in order, 32 bytes each, and any other length is an error. No parts give
// the tree hash of an empty file.
//
// As in a multipart upload, all parts but the last must have the same size, which is
// 1 MiB times a power of two, and the last must be neither larger nor empty. The hashes
// do not show the sizes, so JoinGlacier cannot check that.
func JoinGlacier(parts []byte) ([32]byte, error) {
	var root tree.Node
	if len(parts)%tree.NodeSize != 0 {
		return root, errors.New("hashcore/treehash: the hashes of the parts have " + strconv.Itoa(len(parts)) + " bytes, which is not a multiple of 32")
	}
	tree.Glacier.Root(&root, parts, 0, tree.Glacier.Height(uint64(len(parts)/tree.NodeSize)))
	return root, nil
}
