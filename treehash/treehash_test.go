package treehash_test

import (
	"bytes"
	"crypto"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/treehash"
)

func TestPublishedVectors(t *testing.T) {
	if testing.Short() {
		testPublishedVectors(t)
		return
	}
	hashtest.EachPlan(t, testPublishedVectors)
}

func testPublishedVectors(t *testing.T) {
	for _, v := range []struct {
		source string
		h      hash.Hash
		file   []byte
		want   string
	}{
		{"fsverity-utils, test_compute_digest.c", treehash.NewFSVerity(),
			pattern(1_000_000, func(i int) int { return i%11 + i%439 + i%1103 }),
			"48df0c462329cd879661bd05b39aa81b05cc16afd27a7196a559da83531d39d9"},
		{"fsverity digest, of an empty file", treehash.NewFSVerity(), nil,
			"3d248ca542a24fc62d1c43b916eae5016878e2533c88238480b26128a1f1af95"},
		{"fsverity digest --hash-alg=sha512", must(treehash.FSVerity{Hash: crypto.SHA512}.New()), []byte("a"),
			"829b82e4646ed8804b8481d26202f11dafed5acde87623a34e9e813fed884e86a787bb38095921f6128e2a53f116145b4528b2bfe218c6df6717a03d0be90f4b"},
		{"made with libtorrent 2.0.8", treehash.NewBitTorrentV2(),
			pattern(81_921, func(i int) int { return i % 251 }),
			"3960b8795a1921af5e02e44cd951a9edf944c1170187afbb81775f8b28b62f66"},
		{"aws-sdk-go, service/glacier", treehash.NewGlacier(), bytes.Repeat([]byte("0"), 5_767_168),
			"154e26c78fd74d0c2c9b3cc4644191619dc4f2cd539ae2a74d5fd07957a3ee6a"},
	} {
		v.h.Write(v.file)
		if got := hex.EncodeToString(v.h.Sum(nil)); got != v.want {
			t.Errorf("%s: got %s, want %s", v.source, got, v.want)
		}
	}
}

// boundaries returns sizes around the end of each block, chunk, batch, level and merge.
func boundaries(f format) (sizes []int) {
	most := 35 * MiB // past two of Glacier's buffers
	if f.chunkSize < MiB {
		most = 9 * MiB // past two merges of fs-verity's leaves
	}
	if testing.Short() {
		most = max(600*KiB, f.chunkSize)
	}
	edges := []int{1, 56, 64, 128, f.chunkSize - 8}
	for _, leaves := range []int{1, 2, 3, 4, 5, 8, 16, 17, 32, 64, 128, 129, 256, 1024, 1025, 2048, 2049} {
		if leaves <= most/f.chunkSize && (leaves <= 4 || leaves >= 128 || !testing.Short()) {
			edges = append(edges, leaves*f.chunkSize)
		}
	}
	for _, edge := range edges {
		sizes = append(sizes, edge-1, edge, edge+1)
	}
	slices.Sort(sizes)
	return sizes
}

// One hash is fed from boundary to boundary, so this also shows that Sum does not
// end it.
func TestBoundaries(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		sizes := boundaries(f)
		file := randomBytes(slices.Max(sizes))
		want := map[int][]byte{}
		for _, size := range sizes {
			want[size] = f.reference(file[:size])
		}
		f.eachPlan(t, func(t *testing.T) {
			written, read, done := f.new(), f.new(), 0
			for _, size := range sizes {
				written.Write(file[done:size])
				checkSum(t, written, want[size], "Write up to", size)
				io.Copy(read, onlyReader{bytes.NewReader(file[done:size])})
				checkSum(t, read, want[size], "ReadFrom up to", size)
				done = size
			}
			written.Reset()
			checkSum(t, written, want[0], "Reset")
			written.Write(file)
			checkSum(t, written, want[len(file)], "one Write")
		})
	})
}

// A third level of fs-verity starts past 64 MiB.
func TestThreeLevels(t *testing.T) {
	if testing.Short() {
		t.Skip("hashes hundreds of megabytes")
	}
	const edge = 128 * 128 * 4096
	file, h, done := randomBytes(edge+5*MiB), treehash.NewFSVerity(), 0
	for _, size := range []int{edge - 4096, edge, edge + 1, len(file)} {
		h.Write(file[done:size])
		checkSum(t, h, referenceDefaultFSVerity(file[:size]), size)
		done = size
	}
}

func TestEveryWriteSize(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		file := randomBytes(17*f.chunkSize + 77)
		sizes := []int{1, 3, 63, 64, 65, 1000, 32 * KiB, f.chunkSize - 1, f.chunkSize, f.chunkSize + 1, 4 * f.chunkSize, 16*f.chunkSize - 1, 16 * f.chunkSize}
		if testing.Short() {
			file = file[:min(len(file), 70*KiB)]
		}
		want := f.reference(file)
		for _, size := range sizes {
			h := f.new()
			for chunk := range slices.Chunk(file, size) {
				if n, err := h.Write(chunk); n != len(chunk) || err != nil {
					t.Fatalf("Write of %d bytes = %d, %v", len(chunk), n, err)
				}
			}
			checkSum(t, h, want, "writes of", size)
		}
	})
}

func TestWritesAndReadsMixed(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		file := randomBytes(f.maxBuffer*2 + 12345)
		rounds := max(40*256*KiB/f.maxBuffer, 1)
		if testing.Short() {
			file, rounds = file[:300*KiB], 1
		}
		want := f.reference(file)
		f.eachPlan(t, func(t *testing.T) {
			rng, h := rand.New(rand.NewPCG(3, 4)), f.new()
			for round := range rounds {
				h.Reset()
				for rest := file; len(rest) > 0; {
					n := rng.IntN(1 + f.maxBuffer>>rng.IntN(8))
					if rng.IntN(2) == 0 {
						n -= (len(file) - len(rest) + n) % f.chunkSize // stop at the end of a chunk
					}
					n = min(max(n, 0), len(rest))
					if rng.IntN(2) == 0 {
						h.Write(rest[:n])
					} else if got, err := io.Copy(h, iotest.DataErrReader(iotest.HalfReader(bytes.NewReader(rest[:n])))); got != int64(n) || err != nil {
						t.Fatalf("Copy of %d bytes = %d, %v", n, got, err)
					}
					rest = rest[n:]
				}
				checkSum(t, h, want, "round", round)
			}
		})
	})
}

func TestInterface(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		h := f.new()
		if h.Size() != len(f.reference(nil)) || h.BlockSize() != f.chunkSize {
			t.Errorf("Size, BlockSize = %d, %d", h.Size(), h.BlockSize())
		}
		data := []byte("abc")
		h.Write(data)
		clear(data)
		if got, want := h.Sum([]byte("x")), append([]byte("x"), f.reference([]byte("abc"))...); !bytes.Equal(got, want) {
			t.Errorf("Sum = %x, want %x", got, want)
		}
	})
}

func TestClone(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		file := randomBytes(70*min(f.chunkSize, 16*KiB) + 2*f.chunkSize)
		for _, size := range []int{0, 100, len(file) - f.chunkSize - 1} {
			original := f.new()
			original.Write(file[:size])
			cloner, err := original.(hash.Cloner).Clone()
			if err != nil {
				t.Fatal(err)
			}
			clone := cloner.(hash.Hash)
			original.Write([]byte("only in the original"))
			checkSum(t, original, f.reference(slices.Concat(file[:size], []byte("only in the original"))), "the original of", size)
			original.Reset()
			original.Write(file[1:])
			clone.Write(file[size:])
			checkSum(t, clone, f.reference(file), "the clone at", size)
			checkSum(t, original, f.reference(file[1:]), "the original after Reset at", size)
		}
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestFailingReader(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		file := randomBytes(260 * KiB)
		want := f.reference(file)
		for _, at := range []int{0, 1, 4 * KiB, 256 * KiB} {
			for _, failure := range []error{errors.New("cable pulled"), io.ErrUnexpectedEOF} {
				h := f.new()
				r := io.MultiReader(bytes.NewReader(file[:at]), iotest.ErrReader(failure))
				if n, err := h.(io.ReaderFrom).ReadFrom(iotest.DataErrReader(r)); n != int64(at) || err != failure {
					t.Fatalf("ReadFrom = %d, %v; want %d, %v", n, err, at, failure)
				}
				h.Write(file[at:])
				checkSum(t, h, want, "resumed at", at)
			}
		}
		for _, r := range []readerFunc{
			func([]byte) (int, error) { return -1, io.EOF },
			func(p []byte) (int, error) { return len(p) + 1, io.EOF },
		} {
			h := f.new()
			h.Write(file[:100])
			if n, err := h.(io.ReaderFrom).ReadFrom(r); n != 0 || err == nil {
				t.Errorf("ReadFrom with an impossible count = %d, %v", n, err)
			}
			checkSum(t, h, f.reference(file[:100]), "after an impossible count")
		}
	})
}
