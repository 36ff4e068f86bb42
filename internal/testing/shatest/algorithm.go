// Package shatest supports the tests of the hash packages. It describes each algorithm's
// entry points, makes test data, and computes the expected results with the standard library.
//
// The packages sha1, sha256 and sha512 have the same functions, so their tests are
// written once, here, as methods of [Set]. Each package runs them on its own algorithms.
package shatest

import (
	"crypto"
	"crypto/fips140"
	stdhmac "crypto/hmac"
	"hash"
	"io"
	"unsafe"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// An Algorithm holds every entry point of one hash function.
type Algorithm struct {
	crypto.Hash
	NewOurs  func() hash.Hash
	Sum      func(msg []byte) []byte
	SumBatch func(out []byte, msgs [][]byte)
	Package
}

// A Package holds the functions that all algorithms of one public package share.
type Package struct {
	Family           kernel.Family
	AppendBatch      func(dst []byte, prefix hash.Hash, msgs [][]byte) []byte
	AppendParts      func(dst []byte, prefix hash.Hash, parts ...[][]byte) []byte
	AppendChunks     func(dst []byte, prefix hash.Hash, src []byte, size int) []byte
	AppendChunksAt   func(dst []byte, prefix hash.Hash, r io.ReaderAt, n int64, size int) ([]byte, error)
	AppendChunksFrom func(dst []byte, prefix hash.Hash, r io.Reader, size int) ([]byte, error)
	WriteBatch       func(hs []hash.Hash, chunks [][]byte)
}

var (
	packageSHA1   = Package{kernel.FamilySHA1, sha1.AppendBatch, sha1.AppendBatchParts, sha1.AppendChunks, sha1.AppendChunksAt, sha1.AppendChunksFrom, sha1.WriteBatch}
	packageSHA256 = Package{kernel.FamilySHA256, sha256.AppendBatch, sha256.AppendBatchParts, sha256.AppendChunks, sha256.AppendChunksAt, sha256.AppendChunksFrom, sha256.WriteBatch}
	packageSHA512 = Package{kernel.FamilySHA512, sha512.AppendBatch, sha512.AppendBatchParts, sha512.AppendChunks, sha512.AppendChunksAt, sha512.AppendChunksFrom, sha512.WriteBatch}
)

// The algorithms.
var (
	SHA1       = Algorithm{crypto.SHA1, sha1.New, sumToSlice(sha1.Sum), batchToSlice(sha1.SumBatch), packageSHA1}
	SHA224     = Algorithm{crypto.SHA224, sha256.New224, sumToSlice(sha256.Sum224), batchToSlice(sha256.Sum224Batch), packageSHA256}
	SHA256     = Algorithm{crypto.SHA256, sha256.New, sumToSlice(sha256.Sum256), batchToSlice(sha256.Sum256Batch), packageSHA256}
	SHA384     = Algorithm{crypto.SHA384, sha512.New384, sumToSlice(sha512.Sum384), batchToSlice(sha512.Sum384Batch), packageSHA512}
	SHA512     = Algorithm{crypto.SHA512, sha512.New, sumToSlice(sha512.Sum512), batchToSlice(sha512.Sum512Batch), packageSHA512}
	SHA512_224 = Algorithm{crypto.SHA512_224, sha512.New512_224, sumToSlice(sha512.Sum512_224), batchToSlice(sha512.Sum512_224Batch), packageSHA512}
	SHA512_256 = Algorithm{crypto.SHA512_256, sha512.New512_256, sumToSlice(sha512.Sum512_256), batchToSlice(sha512.Sum512_256Batch), packageSHA512}
)

type digestArray interface {
	[20]byte | [28]byte | [32]byte | [48]byte | [64]byte
}

// sumToSlice adapts a one-shot function, so that all algorithms have one signature.
func sumToSlice[D digestArray](sum func([]byte) D) func([]byte) []byte {
	return func(msg []byte) []byte {
		d := sum(msg)
		return unsafe.Slice(&d[0], len(d))
	}
}

// batchToSlice adapts a batch function in the same way. The result views out as an array
// of digests without copying it, so out stays next to its guard page or on top of its messages.
func batchToSlice[D digestArray](sum func([]D, [][]byte)) func([]byte, [][]byte) {
	return func(out []byte, msgs [][]byte) {
		var d D
		sum(unsafe.Slice((*D)(unsafe.Pointer(unsafe.SliceData(out))), len(out)/len(d)), msgs)
	}
}

// Plan returns the active plan for the package's family.
func (p Package) Plan() *kernel.FamilyPlan { return &kernel.Active().Families[p.Family] }

// BlockSize returns the length of a's blocks.
func (a Algorithm) BlockSize() int { return a.NewStandard().BlockSize() }

// IsTruncated reports whether a's digest is shorter than its state.
func (a Algorithm) IsTruncated() bool { return a.Hash != OnePerFamily[a.Family].Hash }

// NewStandard returns the standard library's hash for a.
func (a Algorithm) NewStandard() hash.Hash { return a.Hash.New() }

// NewStreams returns count new hashes of ours.
func (a Algorithm) NewStreams(count int) (hs []hash.Hash) {
	for range count {
		hs = append(hs, a.NewOurs())
	}
	return hs
}

// NewKey returns a prepared HMAC key for a.
func (a Algorithm) NewKey(key []byte) *hmac.Key {
	k, err := hmac.NewKey(a.Hash, key)
	if err != nil {
		panic(err)
	}
	return k
}

// StandardSum returns the standard library's digest of the joined parts.
func (a Algorithm) StandardSum(parts ...[]byte) []byte {
	return WriteAll(a.NewStandard(), parts...).Sum(nil)
}

// StandardMAC returns the standard library's HMAC of the joined parts.
func (a Algorithm) StandardMAC(key []byte, parts ...[]byte) []byte {
	return WriteAll(stdhmac.New(a.NewStandard, key), parts...).Sum(nil)
}

// StandardChunks returns the standard library's digest of head followed by each chunk of src.
func (a Algorithm) StandardChunks(head, src []byte, size int) (all []byte) {
	for h := a.NewStandard(); len(src) > 0; h.Reset() {
		n := min(size, len(src))
		all, src = WriteAll(h, head, src[:n]).Sum(all), src[n:]
	}
	return all
}

// ForwardsHMAC reports whether hmac.New forwards to crypto/hmac for our hashes too.
func ForwardsHMAC() bool { return digest.Own(sha256.New()) == nil && !fips140.Enabled() }

// UsesStandardLibrary reports whether this build forwards its work to the standard library.
func UsesStandardLibrary() bool {
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		if id.Info().ISA == kernel.Stdlib {
			return true
		}
	}
	return false
}
