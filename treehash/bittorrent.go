package treehash

import (
	"errors"
	"hash"
	"io"
	"math/bits"
	"strconv"

	"github.com/hashcore/hashcore/internal/tree"
)

// NewBitTorrentV2 returns a hash that computes a file's "pieces root" as BEP 52
// defines it, over chunks of 16 KiB. It is the same for every piece length. BEP
// 52 gives an empty file no root; this hash gives it 32 zero bytes. The hash
// buffers at most 512 KiB.
//
// The root does not fix the file's size: a file of 64 bytes that holds the root's two
// children has the same root. To check a file, compare its size too.
func NewBitTorrentV2() hash.Hash { return tree.NewFileHash(tree.BitTorrentV2Format) }

// A TorrentFile is a [hash.Hash] whose Sum is that of [NewBitTorrentV2], and that also
// keeps the file's piece layer, which takes 32 bytes for each piece. As with that hash,
// a check of a file must compare its size too. The zero TorrentFile panics when used.
type TorrentFile struct {
	link
	file *tree.FileHash
}

// link lets package filehash spread the file of a TorrentFile over several cores.
type link = tree.Link

// NewTorrentFile returns the hash of an empty file in a torrent with the given piece
// length, which must be a power of two and at least 16 KiB.
func NewTorrentFile(pieceLength int) (*TorrentFile, error) {
	level, err := pieceLevel(pieceLength)
	if err != nil {
		return nil, err
	}
	return newTorrentFile(tree.NewFileHashKeeping(tree.BitTorrentV2Format, level)), nil
}

// pieceLevel returns the level of the tree on which each node covers pieceLength bytes.
func pieceLevel(pieceLength int) (int, error) {
	chunkSize := tree.BitTorrentV2Format.ChunkSize()
	if pieceLength < chunkSize || !isPowerOfTwo(pieceLength) {
		return 0, errors.New("hashcore/treehash: the piece length must be a power of two and at least 16384, not " + strconv.Itoa(pieceLength))
	}
	return bits.TrailingZeros(uint(pieceLength / chunkSize)), nil
}

func newTorrentFile(file *tree.FileHash) *TorrentFile {
	t := &TorrentFile{file: file}
	t.link = tree.NewLink(t, file)
	return t
}

// fileHash returns the hash that does t's work, and panics if t is the zero TorrentFile.
func (t *TorrentFile) fileHash() *tree.FileHash {
	if t.file == nil {
		panic("hashcore/treehash: zero TorrentFile; use NewTorrentFile")
	}
	return t.file
}

// AppendPieceLayer appends to dst the file's entry in BEP 52's "piece layers": the level
// of the tree on which each node covers one piece. It appends nothing for a file of at
// most one piece, which has no entry. Like Sum, it does not change t.
func (t *TorrentFile) AppendPieceLayer(dst []byte) []byte {
	return tree.AppendKeptLevel(dst, t.fileHash())
}

// Write appends p to the file. It never returns an error.
func (t *TorrentFile) Write(p []byte) (int, error) { return t.fileHash().Write(p) }

// ReadFrom appends all of r to the file, and returns the number of bytes appended.
func (t *TorrentFile) ReadFrom(r io.Reader) (int64, error) { return t.fileHash().ReadFrom(r) }

// Sum appends the file's "pieces root" to dst. It does not change t.
func (t *TorrentFile) Sum(dst []byte) []byte { return t.fileHash().Sum(dst) }

// Reset makes t the hash of an empty file, with the same piece length.
func (t *TorrentFile) Reset() { t.fileHash().Reset() }

// Size returns the length of the root, 32 bytes.
func (t *TorrentFile) Size() int { return t.fileHash().Size() }

// BlockSize returns the length of a chunk, 16 KiB.
func (t *TorrentFile) BlockSize() int { return t.fileHash().BlockSize() }

// Clone returns a *TorrentFile that is an independent copy of t. The error is always nil.
func (t *TorrentFile) Clone() (hash.Cloner, error) {
	clone, err := t.fileHash().Clone()
	return newTorrentFile(clone.(*tree.FileHash)), err
}

// JoinPieceLayer returns the "pieces root" of a file of size bytes from its piece layer,
// in the form that [TorrentFile.AppendPieceLayer] gives. A client that was sent a layer may
// trust it if the result equals the root in the torrent. The piece length and the size must
// come from the torrent too.
//
// A layer with another number of pieces than size needs is an error, because a higher level
// of the tree could have the same root. It is also an error if the file has at most one piece,
// and so no layer, or if [NewTorrentFile] would refuse the piece length.
func JoinPieceLayer(layer []byte, pieceLength int, size int64) ([32]byte, error) {
	var root tree.Node
	level, err := pieceLevel(pieceLength)
	if err != nil {
		return root, err
	}
	if size <= int64(pieceLength) {
		return root, errors.New("hashcore/treehash: only a file of more than one piece has a piece layer; the size is " +
			strconv.FormatInt(size, 10) + " and the piece length is " + strconv.Itoa(pieceLength))
	}
	pieces := (size-1)/int64(pieceLength) + 1
	if int64(len(layer)) != pieces*tree.NodeSize {
		return root, errors.New("hashcore/treehash: the piece layer has " + strconv.Itoa(len(layer)) +
			" bytes, which is not 32 for each of the file's " + strconv.FormatInt(pieces, 10) + " pieces")
	}
	tree.SSZ.Root(&root, layer, level, level+tree.SSZ.Height(uint64(pieces)))
	return root, nil
}
