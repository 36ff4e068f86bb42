package treehash_test

import (
	"bytes"
	"crypto"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"hash"
	"io"
	"math/bits"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/treehash"
)

const (
	KiB = 1 << 10
	MiB = 1 << 20
)

// A format is a tree hash, with a reference that computes it in plain recursive code.
type format struct {
	name      string
	new       func() hash.Hash
	reference func(file []byte) []byte
	chunkSize int
	maxBuffer int // as documented
}

var saltedSHA512 = treehash.FSVerity{Hash: crypto.SHA512, BlockSize: 8 * KiB, Salt: []byte("salt")}

var formats = []format{
	{"fs-verity", treehash.NewFSVerity, referenceDefaultFSVerity, 4 * KiB, 256 * KiB},
	{"bittorrent-v2", treehash.NewBitTorrentV2, referenceBitTorrent, 16 * KiB, 512 * KiB},
	{"torrent-file", func() hash.Hash { return must(treehash.NewTorrentFile(64 * KiB)) }, referenceBitTorrent, 16 * KiB, 512 * KiB},
	{"fs-verity-salted-sha512", func() hash.Hash { return must(saltedSHA512.New()) },
		func(file []byte) []byte { return referenceFSVerity(saltedSHA512, file) }, 8 * KiB, 256 * KiB},
	{"glacier", treehash.NewGlacier, referenceGlacier, MiB, 16 * MiB},
}

func eachFormat(t *testing.T, body func(*testing.T, format)) {
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) { body(t, f) })
	}
}

// eachPlan runs test on every plan. To save time it uses only this CPU's plan for Glacier's
// long chunks, unless HASHCORE_LONG is set, and in a short test for all but the shortest.
func (f format) eachPlan(t *testing.T, test func(*testing.T)) {
	if testing.Short() && f.chunkSize > 4*KiB || f.chunkSize == MiB && os.Getenv("HASHCORE_LONG") == "" {
		test(t)
		return
	}
	hashtest.EachPlan(t, test)
}

// sum returns the SHA-256 digest of the joined parts.
func sum(parts ...[]byte) []byte {
	h := sha256.New()
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

// referenceFSVerity returns the fs-verity digest of file. No field of p is left to its default.
func referenceFSVerity(p treehash.FSVerity, file []byte) []byte {
	newHash, hashNumber := sha256.New, byte(1)
	if p.Hash == crypto.SHA512 {
		newHash, hashNumber = sha512.New, 2
	}
	zeros := make([]byte, p.BlockSize)
	var root func(data []byte) []byte
	root = func(data []byte) []byte {
		var digests []byte
		for block := range slices.Chunk(data, p.BlockSize) {
			h := newHash()
			if len(p.Salt) > 0 {
				h.Write(p.Salt)
				h.Write(zeros[len(p.Salt):h.BlockSize()])
			}
			h.Write(block)
			h.Write(zeros[len(block):])
			digests = h.Sum(digests)
		}
		if len(digests) <= p.Hash.Size() {
			return digests
		}
		return root(digests)
	}
	descriptor := [256]byte{1, hashNumber, byte(bits.Len(uint(p.BlockSize - 1))), byte(len(p.Salt))}
	binary.LittleEndian.PutUint64(descriptor[8:], uint64(len(file)))
	copy(descriptor[16:], root(file))
	copy(descriptor[80:], p.Salt)
	h := newHash()
	h.Write(descriptor[:])
	return h.Sum(nil)
}

func referenceDefaultFSVerity(file []byte) []byte {
	return referenceFSVerity(treehash.FSVerity{Hash: crypto.SHA256, BlockSize: 4 * KiB}, file)
}

// bitTorrentNode returns the node that covers span bytes of file from start.
func bitTorrentNode(file []byte, start, span int) []byte {
	switch {
	case span > 16*KiB:
		return sum(bitTorrentNode(file, start, span/2), bitTorrentNode(file, start+span/2, span/2))
	case start >= len(file):
		return make([]byte, 32)
	}
	return sum(file[start:min(start+span, len(file))])
}

func referenceBitTorrent(file []byte) []byte {
	return bitTorrentNode(file, 0, 1<<bits.Len(uint(max(len(file), 1)-1)))
}

func referenceGlacier(file []byte) []byte {
	if len(file) <= MiB {
		return sum(file)
	}
	left := 1 << (bits.Len(uint(len(file)-1)) - 1)
	return sum(referenceGlacier(file[:left]), referenceGlacier(file[left:]))
}

// randomBytes returns the same bytes each time, different in every block.
func randomBytes(n int) []byte {
	data := make([]byte, n+8)
	source := rand.NewPCG(1, 2)
	for i := 0; i < n; i += 8 {
		binary.LittleEndian.PutUint64(data[i:], source.Uint64())
	}
	return data[:n]
}

// pattern returns n bytes, of which byte i is at(i).
func pattern(n int, at func(i int) int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(at(i))
	}
	return data
}

// checkSum ends the test unless h gives the digest want. The message begins with what.
func checkSum(t *testing.T, h hash.Hash, want []byte, what ...any) {
	t.Helper()
	if got := h.Sum(nil); !bytes.Equal(got, want) {
		t.Fatalf("%v: got %x, want %x", what, got, want)
	}
}

// onlyReader hides a reader's WriteTo from io.Copy.
type onlyReader struct{ io.Reader }

// wantError fails the test unless err has a message that contains cause.
func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("the error is %v; want one that says %q", err, cause)
	}
}

// must returns h, and panics if err is not nil.
func must[H hash.Hash](h H, err error) H {
	if err != nil {
		panic(err)
	}
	return h
}
