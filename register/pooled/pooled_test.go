package pooled_test

import (
	"bytes"
	"crypto"
	"crypto/fips140"
	stdhkdf "crypto/hkdf"
	stdhmac "crypto/hmac"
	"crypto/md5"
	stdpbkdf2 "crypto/pbkdf2"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
	_ "github.com/hashcore/hashcore/register/pooled"

	_ "github.com/hashcore/hashcore/register" // This later import must not undo the one above.
)

// standard also has MD5, which stands for the hashes that the package does not know.
var standard = map[crypto.Hash]func() hash.Hash{
	crypto.SHA1: sha1.New, crypto.SHA224: sha256.New224, crypto.SHA256: sha256.New, crypto.SHA384: sha512.New384,
	crypto.SHA512: sha512.New, crypto.SHA512_224: sha512.New512_224, crypto.SHA512_256: sha512.New512_256,
	crypto.MD5: md5.New,
}

func TestRegistered(t *testing.T) {
	pools := map[digest.Pool]bool{}
	for _, a := range shatest.Algorithms {
		got, want := a.Hash.New(), a.NewOurs()
		if fips140.Enabled() || digest.ValidatedBuild {
			want = standard[a.Hash]()
		} else if id, _ := kernel.ForHash(a.Hash); id.Lanes() > 1 {
			pools[digest.PoolOf(got)] = true
			if reflect.TypeOf(got).NumMethod() != reflect.TypeOf(want).NumMethod() {
				t.Errorf("%v is a %T, which has other methods than a %T", a.Hash, got, want)
			}
			continue
		}
		if reflect.TypeOf(got) != reflect.TypeOf(want) {
			t.Errorf("%v is a %T, want a %T", a.Hash, got, want)
		}
	}
	if len(pools) > 1 || pools[nil] {
		t.Errorf("the hashes with lanes are in the pools %v, want one pool", pools)
	}
}

func TestFIPSModes(t *testing.T) {
	if digest.ValidatedBuild {
		t.Skip("this toolchain has a FIPS mode of its own")
	}
	for _, mode := range []string{"off", "on", "only"} {
		t.Run(mode, func(t *testing.T) { hashtest.Rerun(t, "TestRegistered", "GODEBUG=fips140="+mode) })
	}
}

// Each goroutine hashes its own random bytes, in writes on both sides of the size at which
// the pool takes them. A third of the goroutines use each kind of HMAC over the hash.
func TestConcurrentStreamsAgreeWithTheStandardLibrary(t *testing.T) {
	data, key, writes := make([]byte, 1<<20), []byte("a key of sufficient length"), 12
	rand.NewChaCha8([32]byte{}).Read(data)
	if testing.Short() {
		writes = 2
	}
	hashtest.EachPlan(t, func(t *testing.T) {
		var running sync.WaitGroup
		for h, newStandard := range standard {
			for i := range 12 {
				got, want := h.New(), newStandard()
				if newHMAC := []func(func() hash.Hash, []byte) hash.Hash{nil, hmac.New, stdhmac.New}[i%3]; newHMAC != nil {
					got, want = newHMAC(h.New, key), stdhmac.New(newStandard, key)
				}
				random := rand.New(rand.NewPCG(uint64(h), uint64(i)))
				running.Go(func() {
					for range writes {
						p := data[random.IntN(len(data)/2):][:random.IntN(40<<10)]
						got.Write(p)
						want.Write(p)
					}
					if !bytes.Equal(got.Sum(nil), want.Sum(nil)) {
						t.Errorf("%v: stream %d, a %T, has a wrong digest", h, i, got)
					}
				})
			}
		}
		running.Wait()
	})
}

func TestOtherPackagesTakeTheRegisteredHashes(t *testing.T) {
	const secret, salt = "a password of sufficient length", "a salt of sufficient length"
	data := bytes.Repeat([]byte("the bytes of a file "), 5000)
	files := fstest.MapFS{"a": {Data: data}, "b": {Data: data[1:]}, "c": {Data: data[2:]}}
	for _, a := range shatest.Algorithms {
		check := func(name string, got, want []byte) {
			if len(got) == 0 || !bytes.Equal(got, want) {
				t.Errorf("%v: %s gives %x, want %x", a.Hash, name, got, want)
			}
		}
		sum := func(parts ...[]byte) []byte {
			h := a.NewStandard()
			h.Write(slices.Concat(parts...))
			return h.Sum(nil)
		}

		got, _ := hkdf.Key(a.Hash.New, []byte(secret), []byte(salt), "info", 100)
		want, _ := stdhkdf.Key(a.NewStandard, []byte(secret), []byte(salt), "info", 100)
		check("hkdf.Key", got, want)
		got, _ = pbkdf2.Key(a.Hash.New, secret, []byte(salt), 3, 100)
		want, _ = stdpbkdf2.Key(a.NewStandard, secret, []byte(salt), 3, 100)
		check("pbkdf2.Key", got, want)

		prefix := a.Hash.New()
		prefix.Write(data[:5001])
		check("AppendChunks", a.AppendChunks(nil, prefix, data[:200], 100),
			append(sum(data[:5001], data[:100]), sum(data[:5001], data[100:200])...))

		for r := range (filehash.Hasher{Hashes: []func() hash.Hash{a.Hash.New}}).FS(t.Context(), files, ".") {
			check("filehash", slices.Concat(r.Sums...), sum(files[r.Name].Data))
		}
	}
}

func TestShortMessageTakesOneAllocation(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	if digest.StandardIsValidated() {
		t.Skip("the hashes are those of the validated module")
	}
	message, sum := make([]byte, 70), make([]byte, 0, sha512.Size)
	for _, a := range shatest.Algorithms {
		got := hashtest.Allocations(func() {
			h := a.Hash.New()
			h.Write(message)
			h.Sum(sum)
		})
		if got != 1 {
			t.Errorf("%v: New, Write and Sum allocate %v times", a.Hash, got)
		}
	}
}
