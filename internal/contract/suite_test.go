package contract

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	"encoding"
	"encoding/binary"
	"fmt"
	"hash"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// An algorithm is every entry point of one digest. Its Hash makes the standard one.
type algorithm struct {
	crypto.Hash
	ours     func() hash.Hash
	sum      func(msg []byte) []byte
	sumBatch func(out []byte, msgs [][]byte)
	family
}

// A family is the calls that the algorithms of one package share.
type family struct {
	id             kernel.Family
	appendBatch    func(dst []byte, prefix hash.Hash, msgs [][]byte) []byte
	appendParts    func(dst []byte, prefix hash.Hash, parts ...[][]byte) []byte
	appendChunks   func(dst []byte, prefix hash.Hash, src []byte, size int) []byte
	appendChunksAt func(dst []byte, prefix hash.Hash, r io.ReaderAt, n int64, size int) ([]byte, error)
	writeBatch     func(hs []hash.Hash, chunks [][]byte)
}

var (
	family1   = family{kernel.FamilySHA1, sha1.AppendBatch, sha1.AppendBatchParts, sha1.AppendChunks, sha1.AppendChunksAt, sha1.WriteBatch}
	family256 = family{kernel.FamilySHA256, sha256.AppendBatch, sha256.AppendBatchParts, sha256.AppendChunks, sha256.AppendChunksAt, sha256.WriteBatch}
	family512 = family{kernel.FamilySHA512, sha512.AppendBatch, sha512.AppendBatchParts, sha512.AppendChunks, sha512.AppendChunksAt, sha512.WriteBatch}
)

var algorithms = []algorithm{
	{crypto.SHA1, sha1.New, untyped(sha1.Sum), untypedBatch(sha1.SumBatch), family1},
	{crypto.SHA224, sha256.New224, untyped(sha256.Sum224), untypedBatch(sha256.Sum224Batch), family256},
	{crypto.SHA256, sha256.New, untyped(sha256.Sum256), untypedBatch(sha256.Sum256Batch), family256},
	{crypto.SHA384, sha512.New384, untyped(sha512.Sum384), untypedBatch(sha512.Sum384Batch), family512},
	{crypto.SHA512, sha512.New, untyped(sha512.Sum512), untypedBatch(sha512.Sum512Batch), family512},
	{crypto.SHA512_224, sha512.New512_224, untyped(sha512.Sum512_224), untypedBatch(sha512.Sum512_224Batch), family512},
	{crypto.SHA512_256, sha512.New512_256, untyped(sha512.Sum512_256), untypedBatch(sha512.Sum512_256Batch), family512},
}

// families has one algorithm for each compression function.
var families = []algorithm{algorithms[0], algorithms[2], algorithms[4]}

// choice returns the active plan for the family.
func (f family) choice() *kernel.FamilyPlan { return &kernel.Active().Families[f.id] }

// standardBuild reports whether this build hands its work to the standard library.
func standardBuild() bool {
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		if id.Info().ISA == kernel.Stdlib {
			return true
		}
	}
	return false
}

type array interface {
	[20]byte | [28]byte | [32]byte | [48]byte | [64]byte
}

func untyped[D array](sum func([]byte) D) func([]byte) []byte {
	return func(msg []byte) []byte { return digest.Flatten([]D{sum(msg)}) }
}

// untypedBatch views out as digests in place, so that it stays against its
// guard page, or on top of its messages.
func untypedBatch[D array](sum func([]D, [][]byte)) func([]byte, [][]byte) {
	return func(out []byte, msgs [][]byte) {
		var d D
		sum(unsafe.Slice((*D)(unsafe.Pointer(unsafe.SliceData(out))), len(out)/len(d)), msgs)
	}
}

// A body is a test of one algorithm, with data from a fixed seed.
type body func(t *testing.T, a algorithm, r random)

// forEach runs a subtest for each algorithm on each plan that differs for it.
func forEach(t *testing.T, test body) {
	forDistinct(t, test, func(c *kernel.FamilyPlan) kernel.FamilyPlan { return *c })
}

// forStreams is forEach for a test that hashes one message at a time.
func forStreams(t *testing.T, test body) {
	forDistinct(t, test, func(c *kernel.FamilyPlan) kernel.FamilyPlan { return kernel.FamilyPlan{Stream: c.Stream, Pads: c.Pads} })
}

// forAlgorithms is forEach for a test that no kernel bears on.
func forAlgorithms(t *testing.T, test body) {
	forDistinct(t, test, func(*kernel.FamilyPlan) kernel.FamilyPlan { return kernel.FamilyPlan{} })
}

// forDistinct leaves out a plan if the part that matters is an earlier one's. When
// hurried, only the first plan gets the algorithms that cut their state short.
func forDistinct(t *testing.T, test body, matters func(*kernel.FamilyPlan) kernel.FamilyPlan) {
	seen := map[crypto.Hash][]kernel.FamilyPlan{}
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range algorithms {
			part, earlier := matters(a.choice()), seen[a.Hash]
			if slices.Contains(earlier, part) || hurried() && earlier != nil && a.Hash != families[a.id].Hash {
				continue
			}
			seen[a.Hash] = append(earlier, part)
			t.Run(strings.ReplaceAll(a.String(), "/", "_"), func(t *testing.T) {
				t.Parallel()
				test(t, a, seeded(uint64(a.Hash)+uint64(len(earlier))<<8))
			})
		}
	})
}

func (a algorithm) blockSize() int { return a.New().BlockSize() }

// want returns the standard library's digest of the joined parts.
func (a algorithm) want(parts ...[]byte) []byte { return written(a.New(), parts...).Sum(nil) }

func (a algorithm) wantMAC(key []byte, parts ...[]byte) []byte {
	return written(stdhmac.New(a.New, key), parts...).Sum(nil)
}

func written(h hash.Hash, parts ...[]byte) hash.Hash {
	for _, p := range parts {
		if n, err := h.Write(p); n != len(p) || err != nil {
			panic(fmt.Sprintf("Write of %d bytes returned %d, %v", len(p), n, err))
		}
	}
	return h
}

func marshal(h hash.Hash) []byte {
	state, err := h.(encoding.BinaryMarshaler).MarshalBinary()
	if err != nil {
		panic(err)
	}
	return state
}

func unmarshal(h hash.Hash, state []byte) error {
	return h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
}

func restored(h hash.Hash, state []byte) hash.Hash {
	if err := unmarshal(h, state); err != nil {
		panic(err)
	}
	return h
}

func clone(h hash.Hash) hash.Hash {
	c, err := h.(hash.Cloner).Clone()
	if err != nil {
		panic(err)
	}
	return c
}

type random struct{ *rand.Rand }

func seeded(seed uint64) random { return random{rand.New(rand.NewPCG(seed, 1804))} }

func (r random) bytes(n int) []byte {
	b := make([]byte, 0, n+8)
	for len(b) < n {
		b = binary.LittleEndian.AppendUint64(b, r.Uint64())
	}
	return b[:n:n]
}

// among returns one of the numbers.
func (r random) among(numbers ...int) int { return numbers[r.IntN(len(numbers))] }

func (r random) coin() bool { return r.IntN(2) == 0 }

// hurried reports whether to do less, for an emulator or the race detector.
func hurried() bool { return testing.Short() || raceDetector }

// stride is 1, or the given step when hurried.
func stride(short int) int {
	if hurried() {
		return short
	}
	return 1
}

// same stops the test unless got is want. The numbers say which case it was.
func same(t *testing.T, what string, got, want []byte, numbers ...int) {
	if !bytes.Equal(got, want) {
		t.Helper()
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		t.Fatalf("%s %v: got %d bytes, want %d; from byte %d,\ngot  %.64x\nwant %.64x", what, numbers, len(got), len(want), at, got[at:], want[at:])
	}
}

func panics(t *testing.T, naming string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if msg := fmt.Sprint(recover()); !strings.Contains(msg, naming) {
			t.Errorf("recovered %q, want a panic that names %q", msg, naming)
		}
	}()
	f()
}
