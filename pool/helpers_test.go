package pool

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	stdsha1 "crypto/sha1"
	stdsha256 "crypto/sha256"
	stdsha512 "crypto/sha512"
	"encoding"
	"hash"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// A kind is a way to make a hash that Wrap takes, with the standard library's way
// to compute the same function.
type kind struct {
	name          string
	new, standard func() hash.Hash
}

var testKey = []byte("a key for the tests of package pool")

// kinds has, for each algorithm, our digest, the standard digest, and both of our HMACs.
var kinds = func() (all []kind) {
	for _, a := range []struct {
		id             crypto.Hash
		ours, standard func() hash.Hash
	}{
		{crypto.SHA1, sha1.New, stdsha1.New},
		{crypto.SHA224, sha256.New224, stdsha256.New224},
		{crypto.SHA256, sha256.New, stdsha256.New},
		{crypto.SHA384, sha512.New384, stdsha512.New384},
		{crypto.SHA512, sha512.New, stdsha512.New},
		{crypto.SHA512_224, sha512.New512_224, stdsha512.New512_224},
		{crypto.SHA512_256, sha512.New512_256, stdsha512.New512_256},
	} {
		standardHMAC := func() hash.Hash { return stdhmac.New(a.standard, testKey) }
		preparedHMAC := func() hash.Hash {
			key, err := hmac.NewKey(a.id, testKey)
			if err != nil {
				panic(err)
			}
			return key.New()
		}
		all = append(all,
			kind{a.id.String(), a.ours, a.standard},
			kind{"standard " + a.id.String(), a.standard, a.standard},
			kind{"hmac.New " + a.id.String(), func() hash.Hash { return hmac.New(a.ours, testKey) }, standardHMAC},
			kind{"Key.New " + a.id.String(), preparedHMAC, standardHMAC},
		)
	}
	return all
}()

// testData is random, so that every block of every lane differs. Nothing writes to it.
var testData = func() []byte {
	data := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
}()

// laneAlgorithm returns an algorithm that has lanes on this CPU, and its
// constructor. It skips the test if there is none.
func laneAlgorithm(t testing.TB) (kernel.Algorithm, func() hash.Hash) {
	switch {
	case kernel.SHA256.Lanes() > 1:
		return kernel.SHA256, sha256.New
	case kernel.SHA512.Lanes() > 1:
		return kernel.SHA512, sha512.New
	}
	t.Skip("this build has no lanes on this CPU, so Wrap returns its argument")
	return 0, nil
}

// setProcessors sets GOMAXPROCS until the test ends.
func setProcessors(t testing.TB, processors int) {
	old := runtime.GOMAXPROCS(processors)
	t.Cleanup(func() { runtime.GOMAXPROCS(old) })
}

// eachProcessorCount runs a subtest at each of GOMAXPROCS 1, 2 and 24.
func eachProcessorCount(t *testing.T, test func(t *testing.T)) {
	for _, processors := range []int{1, 2, 24} {
		t.Run("GOMAXPROCS="+strconv.Itoa(processors), func(t *testing.T) {
			if runtime.GOARCH == "wasm" && processors > 1 {
				t.Skip("wasm has one thread")
			}
			setProcessors(t, processors)
			test(t)
		})
	}
}

// sharingPool returns a Pool whose sharing phase never ends, because no report can
// reach its meter. Tests then do not depend on the speed of the machine.
func sharingPool() *Pool {
	p := new(Pool)
	p.meter.sharing.Store(true)
	p.meter.mu.Lock()
	return p
}

// poolWithOneShard returns a sharingPool in which all processors use one shard, and that
// shard. A test can then inspect the shard, and writers meet there as often as possible.
// It queues every chunk of minChunk bytes, whatever lanes gain on this CPU.
func poolWithOneShard() (*Pool, *shard) {
	p := sharingPool()
	s := &shard{pool: p}
	p.shards.New = func() any { return s }
	return p, s
}

// isIn reports whether h is a wrapped hash of p.
func isIn(p *Pool, h hash.Hash) bool { return digest.PoolOf(h) == p.handle() }

// A marshaler has the methods that save and restore a digest.
type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

// sumOf returns the digest of the parts under a new hash.
func sumOf(newHash func() hash.Hash, parts ...[]byte) []byte {
	h := newHash()
	for _, part := range parts {
		h.Write(part)
	}
	return h.Sum(nil)
}

// checkSum fails the test unless h's digest is want.
func checkSum(t testing.TB, what string, h hash.Hash, want []byte) {
	t.Helper()
	if got := h.Sum(nil); !bytes.Equal(got, want) {
		t.Errorf("%s: the digest is %x, want %x", what, got, want)
	}
}

// waitUntil yields until done returns true, and fails the test if it never does.
func waitUntil(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); runtime.Gosched() {
		if time.Since(start) > time.Minute {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
