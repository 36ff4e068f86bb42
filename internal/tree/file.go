package tree

import (
	"hash"
	"io"

	"github.com/hashcore/hashcore/internal/batch"
)

// A FileHash is the [hash.Hash] of a [Format]. It buffers bytes until they make a chunk
// for each lane.
//
// Users can reach any exported method by type assertion. So whatever package treehash does
// not document, such as [AppendKeptLevel], is a function and not a method.
type FileHash struct {
	format   *Format
	frontier Frontier
	hashed   uint64 // the bytes whose leaves are in the frontier
	buffered []byte // the bytes after those; at most the format's bufferSize
}

// NewFileHash returns the hash of an empty file.
func NewFileHash(format *Format) *FileHash { return NewFileHashKeeping(format, noLevel) }

// NewFileHashKeeping is [NewFileHash] for a hash that also keeps all the nodes of the
// given level, for [AppendKeptLevel]. The leaves are level 0.
func NewFileHashKeeping(format *Format, level int) *FileHash {
	frontier := Frontier{rule: format.rule, mergeInterval: format.mergeInterval(), keptLevel: level}
	return &FileHash{format: format, frontier: frontier}
}

// Size returns the length of the digest.
func (h *FileHash) Size() int { return h.format.rule.nodeSize }

// BlockSize returns the length of a chunk.
func (h *FileHash) BlockSize() int { return h.format.chunkSize }

// Reset makes h the hash of an empty file, and keeps its buffers.
func (h *FileHash) Reset() {
	h.frontier.Restore(0, nil, false)
	h.hashed, h.buffered = 0, h.buffered[:0]
}

// Clone returns an independent copy of h. The error is always nil.
func (h *FileHash) Clone() (hash.Cloner, error) {
	return &FileHash{h.format, h.frontier.clone(), h.hashed, appendLong(nil, h.buffered)}, nil
}

// Write appends p to the file. It hashes whole batches of chunks without copying them.
func (h *FileHash) Write(p []byte) (int, error) {
	written, batchSize := len(p), h.format.batchSize(h.format.lanes())
	if len(h.buffered) > 0 {
		full := roundUp(len(h.buffered), batchSize)
		n := min(len(p), full-len(h.buffered))
		h.buffer(p[:n], full)
		if len(h.buffered) < full {
			return written, nil
		}
		h.flush()
		p = p[n:]
	}
	whole := len(p) - len(p)%batchSize
	if whole > 0 {
		h.addChunks(p[:whole])
	}
	h.buffer(p[whole:], batchSize)
	return written, nil
}

// ReadFrom appends all of r to the file, reading straight into the buffer. After an
// error, h has taken in exactly the n bytes that were read before it.
func (h *FileHash) ReadFrom(r io.Reader) (n int64, err error) {
	full := h.format.bufferSize(h.format.lanes())
	for err == nil {
		h.reserve(1, full)
		var got int
		got, err = batch.Fill(r, h.buffered[len(h.buffered):min(cap(h.buffered), full)])
		n += int64(got)
		h.buffered = h.buffered[:len(h.buffered)+got]
		if len(h.buffered) == full {
			h.flush()
		}
	}
	if err == io.EOF {
		err = nil
	}
	return n, err
}

// Sum appends the digest of the file so far to dst. It does not change h.
func (h *FileHash) Sum(dst []byte) []byte {
	var leaves [leafScratch]byte
	return h.sumWith(dst, h.format.appendLeaves(leaves[:0], h.buffered))
}

// sumWith is Sum, given the leaves of the buffered bytes. It overwrites those leaves. It is
// never inlined, so that its scratch buffer does not add to the stack that hashing them takes.
//
//go:noinline
func (h *FileHash) sumWith(dst, leaves []byte) []byte {
	// scratch takes the level above the leaves. The leaves that the frontier buffers have at
	// most 32 parents. The given leaves add up to 32 parents of 32 bytes in a binary tree, or
	// 2 parents of 64 bytes in fs-verity, where a parent has at least 16 children.
	var scratch [(32 + 2) * maxNodeSize]byte
	root := h.frontier.rootWith(leaves, scratch[:0], h.heightWith(leaves))
	return h.format.appendDigest(dst, root, h.hashed+uint64(len(h.buffered)))
}

// AppendKeptLevel appends to dst the nodes of the level that h keeps, for the file so
// far. It appends nothing unless that level is below the root. It does not change h.
func AppendKeptLevel(dst []byte, h *FileHash) []byte {
	leaves := h.format.appendLeaves(nil, h.buffered)
	if h.frontier.keptLevel >= h.heightWith(leaves) {
		return dst
	}
	dst = appendLong(dst, h.frontier.kept)
	return appendLong(dst, h.frontier.levelWith(leaves, nil, h.frontier.keptLevel))
}

// heightWith returns the height of the tree over the frontier's leaves and these.
func (h *FileHash) heightWith(leaves []byte) int {
	return h.format.rule.Height(h.frontier.count + uint64(len(leaves)/h.Size()))
}

// flush hashes the buffer, which must hold only whole chunks, and empties it.
func (h *FileHash) flush() {
	h.addChunks(h.buffered)
	h.buffered = h.buffered[:0]
}

// addChunks adds the leaves of data, which is whole chunks, to the tree.
func (h *FileHash) addChunks(data []byte) {
	var leaves [leafScratch]byte
	for len(data) > 0 {
		n := min(len(data), h.format.maxAtOnce())
		h.frontier.Add(h.format.appendLeaves(leaves[:0], data[:n]))
		h.hashed += uint64(n)
		data = data[n:]
	}
}

// buffer appends p to the buffer, which it does not grow beyond limit.
func (h *FileHash) buffer(p []byte, limit int) {
	h.reserve(len(p), limit)
	h.buffered = appendLong(h.buffered, p)
}

// reserve makes room in the buffer for n more bytes. The buffer grows fourfold, up to
// limit, so that a short file has a small buffer and a long file is rarely copied.
func (h *FileHash) reserve(n, limit int) {
	if need := len(h.buffered) + n; need > cap(h.buffered) {
		capacity := min(max(need, 4*cap(h.buffered), 1<<10), limit)
		h.buffered = appendLong(make([]byte, 0, capacity), h.buffered)
	}
}
