package treehash

import (
	"cmp"
	"crypto"
	"errors"
	"hash"
	"strconv"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/tree"
)

// The limits of fs-verity's parameters, and the fsverity tool's default block size.
const (
	minVerityBlock     = 1 << 10
	defaultVerityBlock = 4 << 10
	maxVerityBlock     = 64 << 10
	maxVeritySalt      = 32
)

var defaultVerityFormat = tree.NewFSVerity(kernel.SHA256, defaultVerityBlock, nil)

// NewFSVerity returns a hash that computes the fs-verity file digest with the
// defaults of the fsverity tool: SHA-256, blocks of 4 KiB and no salt. Linux
// defines it in Documentation/filesystems/fsverity.rst, under "File digest
// computation". The hash buffers at most 256 KiB.
func NewFSVerity() hash.Hash { return tree.NewFileHash(defaultVerityFormat) }

// FSVerity holds the parameters of the command "fsverity digest". A field that is
// left zero has that command's default, so the zero value describes [NewFSVerity].
type FSVerity struct {
	Hash      crypto.Hash // crypto.SHA256, the default, or crypto.SHA512
	BlockSize int         // a power of two from 1,024 to 65,536; the default is 4,096
	Salt      []byte      // at most 32 bytes
}

// New returns a hash that computes the fs-verity file digest with the parameters p, or
// an error that names the bad parameter. It keeps no reference to p.Salt.
//
// The hash buffers at most 256 KiB, or 32 blocks if that is more. Its nodes take about
// one block for each level of the tree, and 32 KiB more.
func (p FSVerity) New() (hash.Hash, error) {
	var algorithm kernel.Algorithm
	switch p.Hash {
	case 0, crypto.SHA256:
		algorithm = kernel.SHA256
	case crypto.SHA512:
		algorithm = kernel.SHA512
	default:
		return nil, errors.New("hashcore/treehash: the fs-verity hash must be SHA-256 or SHA-512, not " + p.Hash.String())
	}
	blockSize := cmp.Or(p.BlockSize, defaultVerityBlock)
	if blockSize < minVerityBlock || blockSize > maxVerityBlock || !isPowerOfTwo(blockSize) {
		return nil, errors.New("hashcore/treehash: the fs-verity block size must be a power of two from 1024 to 65536, not " + strconv.Itoa(blockSize))
	}
	if len(p.Salt) > maxVeritySalt {
		return nil, errors.New("hashcore/treehash: the fs-verity salt must have at most 32 bytes, not " + strconv.Itoa(len(p.Salt)))
	}
	return tree.NewFileHash(tree.NewFSVerity(algorithm, blockSize, p.Salt)), nil
}

// isPowerOfTwo reports whether n, which is positive, is a power of two.
func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }
