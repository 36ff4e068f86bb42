package tree

import (
	"encoding/binary"
	"math/bits"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A Format says how a file gives the leaves of a tree, and how the root gives the
// file's digest. It never changes, so goroutines may share it.
type Format struct {
	rule      *Rule
	chunkSize int // each leaf is the digest of this many bytes of the file

	// descriptor is nil if the root is the file's digest. For fs-verity it is the
	// descriptor with the file's size and root left blank.
	descriptor *[descriptorSize]byte
}

// The formats that have no parameters.
var (
	BitTorrentV2Format = &Format{rule: SSZ, chunkSize: 16 << 10}
	GlacierFormat      = &Format{rule: Glacier, chunkSize: 1 << 20}
)

// The layout of Linux's struct fsverity_descriptor. Its first four bytes are the
// version, the number of the hash, the block size's logarithm and the salt's length.
const (
	descriptorFileSize = 8
	descriptorRoot     = 16
	descriptorSalt     = 80
	descriptorSize     = 256
)

// NewFSVerity returns the fs-verity format with these parameters, which the caller has
// checked: SHA-256 or SHA-512, a power of two from 1 to 64 KiB, and at most 32 bytes.
func NewFSVerity(algorithm kernel.Algorithm, blockSize int, salt []byte) *Format {
	const version = 1
	hashNumber := byte(1)
	if algorithm == kernel.SHA512 {
		hashNumber = 2
	}
	descriptor := [descriptorSize]byte{version, hashNumber, byte(bits.TrailingZeros(uint(blockSize))), byte(len(salt))}
	copy(descriptor[descriptorSalt:], salt)

	var paddedSalt []byte
	if len(salt) > 0 {
		paddedSalt = make([]byte, algorithm.BlockSize())
		copy(paddedSalt, salt)
	}
	rule := newRule(Rule{
		algorithm: algorithm,
		logArity:  bits.TrailingZeros(uint(blockSize / algorithm.Size())),
		prefix:    paddedSalt,
		padding:   padWithZeroBytes,
	})
	return &Format{rule: rule, chunkSize: blockSize, descriptor: &descriptor}
}

// ChunkSize returns how many bytes of the file give one leaf.
func (f *Format) ChunkSize() int { return f.chunkSize }

const (
	// maxBuffer limits a FileHash's buffer. Only Glacier's chunks are long enough to reach it.
	maxBuffer = 16 << 20
	// maxRead is long enough to make the cost of a system call small, and short enough
	// that the bytes are still in the cache when they are hashed.
	maxRead = 256 << 10
	// leafScratch is the length of the buffer on the stack that takes new leaves. It has
	// room for a leaf from each of 32 lanes.
	leafScratch = 32 * maxNodeSize
)

// maxAtOnce returns the length of the chunks whose leaves fill leafScratch.
func (f *Format) maxAtOnce() int { return leafScratch / f.rule.nodeSize * f.chunkSize }

// lanes returns how many chunks this CPU hashes at once.
func (f *Format) lanes() int { return f.rule.algorithm.Lanes() }

// batchSize returns the length of one chunk for each of the lanes, within maxBuffer.
func (f *Format) batchSize(lanes int) int { return min(lanes*f.chunkSize, maxBuffer) }

// bufferSize returns the length of a full read buffer, which is one batch or more.
func (f *Format) bufferSize(lanes int) int {
	batch := f.batchSize(lanes)
	return max(min(maxRead, f.maxAtOnce())/batch, 1) * batch
}

// mergeInterval returns how many leaves a file's Frontier buffers. That is a group for
// each lane, or 32 KiB of leaves if that is less.
func (f *Format) mergeInterval() uint64 {
	return uint64(min(32<<f.rule.logArity, 32<<10/f.rule.nodeSize))
}

// appendLeaves appends to dst the leaf of each chunk in data. The last chunk may be
// short only if it ends the file.
func (f *Format) appendLeaves(dst, data []byte) []byte {
	full := len(data) &^ (f.chunkSize - 1)
	if f.rule.padding != padWithZeroBytes || full == len(data) {
		return f.rule.appendDigests(dst, data, f.chunkSize)
	}
	// fs-verity pads the last chunk of the file as it pads the last group of a level.
	dst = f.rule.appendDigests(dst, data[:full], f.chunkSize)
	return f.rule.appendZeroPadded(dst, data[full:], nil)
}

// appendDigest appends to dst the digest of a file that has this root and size.
func (f *Format) appendDigest(dst, root []byte, size uint64) []byte {
	if f.descriptor == nil {
		return append(dst, root...)
	}
	descriptor := *f.descriptor
	binary.LittleEndian.PutUint64(descriptor[descriptorFileSize:], size)
	copy(descriptor[descriptorRoot:], root)
	dst, sum := digest.Extend(dst, f.rule.nodeSize)
	kernel.Sum(f.rule.algorithm, sum, descriptor[:])
	return dst
}

// roundUp returns the least multiple of unit that is at least n.
func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
