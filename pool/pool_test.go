package pool

import (
	"bytes"
	stdhmac "crypto/hmac"
	"crypto/md5"
	stdsha256 "crypto/sha256"
	"fmt"
	"hash"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

func TestWrapContinuesFromTheState(t *testing.T) {
	var p Pool
	for _, k := range kinds {
		for _, split := range []int{0, 1, 63, 64, 129, 5000} {
			h := k.new()
			h.Write(testData[:split])
			h = p.Wrap(h)
			if n, err := h.Write(testData[split:10000]); n != 10000-split || err != nil {
				t.Errorf("%s: Write returns %d, %v", k.name, n, err)
			}
			checkSum(t, k.name, h, sumOf(k.standard, testData[:10000]))
			h.Reset()
			checkSum(t, k.name+" after Reset", h, sumOf(k.standard))
			if want := k.standard(); h.Size() != want.Size() || h.BlockSize() != want.BlockSize() {
				t.Errorf("%s: the sizes are %d and %d", k.name, h.Size(), h.BlockSize())
			}
		}
	}
}

func TestWrapTakesEveryHashThatHasLanes(t *testing.T) {
	hashtest.EachPlan(t, func(t *testing.T) {
		var p Pool
		for i, k := range kinds {
			want := kernel.Algorithms[i/4].Lanes() > 1
			if strings.HasPrefix(k.name, "standard") {
				_, canClone := k.new().(hash.Cloner)
				want = want && canClone && !digest.StandardIsValidated()
			}
			h := k.new()
			wrapped := p.Wrap(h)
			if got := isIn(&p, wrapped); got != want || !got && wrapped != h {
				t.Errorf("%s: Wrap returns a %T; want it wrapped: %v", k.name, wrapped, want)
			}
		}
	})
}

// A reversedSum marshals like the digest inside it, but gives other digests.
type reversedSum struct{ hash.Hash }

func (r reversedSum) Sum(b []byte) []byte {
	sum := r.Hash.Sum(nil)
	slices.Reverse(sum)
	return append(b, sum...)
}

func (r reversedSum) AppendBinary(b []byte) ([]byte, error) {
	return r.Hash.(marshaler).AppendBinary(b)
}

func TestWrapReturnsOtherHashesUnchanged(t *testing.T) {
	var p, other Pool
	for _, h := range []hash.Hash{
		nil,
		md5.New(),
		crc32.NewIEEE(),
		stdhmac.New(stdsha256.New, testKey),
		hmac.New(md5.New, testKey),
		reversedSum{sha256.New()},
		reversedSum{stdsha256.New()},
		p.Wrap(sha1.New()),
		p.Wrap(sha256.New()),
		p.Wrap(hmac.New(sha256.New, testKey)),
		other.Wrap(sha256.New()),
	} {
		if got := p.Wrap(h); got != h {
			t.Errorf("Wrap of a %T returns a %T", h, got)
		}
	}
}

// A wrapped hash may be passed to any call that takes a hash.Hash.
func TestWrappedHashesWorkInOtherCalls(t *testing.T) {
	var p Pool
	chunks := chunksOf(len(kinds), 5*minChunk)
	for _, writeBatch := range []func([]hash.Hash, [][]byte){sha1.WriteBatch, sha256.WriteBatch, sha512.WriteBatch} {
		var hashes []hash.Hash
		for _, k := range kinds {
			hashes = append(hashes, p.Wrap(k.new()))
		}
		writeBatch(hashes, chunks)
		for i, k := range kinds {
			checkSum(t, "WriteBatch to "+k.name, hashes[i], sumOf(k.standard, chunks[i]))
		}
	}

	newWrapped := func() hash.Hash { return p.Wrap(sha256.New()) }
	want := sumOf(func() hash.Hash { return stdhmac.New(stdsha256.New, testKey) }, chunks...)
	for name, newHMAC := range map[string]func(func() hash.Hash, []byte) hash.Hash{"hmac": hmac.New, "crypto/hmac": stdhmac.New} {
		if got := sumOf(func() hash.Hash { return newHMAC(newWrapped, testKey) }, chunks...); !bytes.Equal(got, want) {
			t.Errorf("%s over wrapped hashes gives %x, want %x", name, got, want)
		}
	}
}

// The fast paths of all other packages begin with one of these questions.
func TestOtherPackagesRecogniseWrappedHashes(t *testing.T) {
	laneAlgorithm(t)
	var p Pool
	for _, k := range kinds {
		if h := p.Wrap(k.new()); isIn(&p, h) {
			isHMAC := strings.Contains(k.name, ".New")
			_, fresh := digest.HashPair{h, p.Wrap(k.new())}.Algorithm()
			if digest.Of(h) == nil || (digest.Own(h) == nil) != isHMAC || fresh == isHMAC {
				t.Errorf("%s is not recognised when it is wrapped", k.name)
			}
		}
	}
}

func TestWrappedPrefixDoesNotAllocate(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	h, msgs := new(Pool).Wrap(sha256.New()), chunksOf(20, 100)
	h.Write(prefix)
	sums := make([]byte, 0, len(msgs)*sha256.Size)
	if got := hashtest.Allocations(func() { sums = sha256.AppendBatch(sums[:0], h, msgs) }); got != 0 {
		t.Errorf("a batch allocates %v times", got)
	}
	for i, msg := range msgs {
		if got, want := sums[i*sha256.Size:][:sha256.Size], sumOf(stdsha256.New, prefix, msg); !bytes.Equal(got, want) {
			t.Errorf("message %d has the digest %x, want %x", i, got, want)
		}
	}
}

func TestWrapLeavesAValidatedModuleAlone(t *testing.T) {
	if !hashtest.InChild(t, "fips140=on") {
		return
	}
	if h := stdsha256.New(); new(Pool).Wrap(h) != h {
		t.Error("Wrap converts a standard digest in FIPS 140 mode")
	}
}

func methodNames(h hash.Hash) (names []string) {
	for t, i := reflect.TypeOf(h), 0; i < t.NumMethod(); i++ {
		names = append(names, t.Method(i).Name)
	}
	return names
}

func TestWrappedHashHasTheSameMethods(t *testing.T) {
	var p Pool
	for _, k := range kinds {
		if got, want := methodNames(p.Wrap(k.new())), methodNames(k.new()); !slices.Equal(got, want) {
			t.Errorf("%s: the wrapped hash has the methods %v, want %v", k.name, got, want)
		}
	}
}

func TestCloneStaysInThePool(t *testing.T) {
	var p Pool
	for _, k := range kinds {
		h := p.Wrap(k.new())
		if !isIn(&p, h) {
			continue
		}
		h.Write(testData[:100])
		clone, err := h.(hash.Cloner).Clone()
		if err != nil {
			t.Fatal(err)
		}
		if !isIn(&p, clone) || reflect.TypeOf(clone) != reflect.TypeOf(h) {
			t.Errorf("%s: the clone is a %T outside the Pool", k.name, clone)
		}
		clone.Write(testData[100:9000])
		checkSum(t, k.name, h, sumOf(k.standard, testData[:100]))
		checkSum(t, k.name+"'s clone", clone, sumOf(k.standard, testData[:9000]))
	}
}

func TestBadStateIsAnErrorAndChangesNothing(t *testing.T) {
	h := new(Pool).Wrap(sha256.New())
	h.Write(testData[:100])
	if err := h.(marshaler).UnmarshalBinary([]byte("no state")); err == nil {
		t.Error("UnmarshalBinary accepts a bad state")
	}
	checkSum(t, "after the error", h, sumOf(stdsha256.New, testData[:100]))
}

func TestConstantTimeSum(t *testing.T) {
	for _, k := range kinds[:2] {
		h := new(Pool).Wrap(k.new())
		h.Write(testData[:5000])
		summer, ok := h.(interface{ ConstantTimeSum([]byte) []byte })
		if !ok {
			t.Skip("this toolchain's SHA-1 has no ConstantTimeSum")
		}
		if got, want := summer.ConstantTimeSum(nil), sumOf(k.standard, testData[:5000]); !bytes.Equal(got, want) {
			t.Errorf("%s: ConstantTimeSum is %x, want %x", k.name, got, want)
		}
	}
}

// fmtShowsState reports whether some verb prints h differently after a Write.
func fmtShowsState(h hash.Hash) bool {
	values := []any{h, []hash.Hash{h}, struct{ hidden hash.Hash }{h}}
	printAll := func() string {
		var text strings.Builder
		for _, value := range values {
			for verb := 'A'; verb <= 'z'; verb++ {
				for _, flags := range []string{"", "+", "#"} {
					fmt.Fprintf(&text, "%"+flags+string(verb), value)
				}
			}
		}
		return text.String()
	}
	before := printAll()
	h.Write(testData[:10000])
	return printAll() != before
}

func TestFmtDoesNotPrintAnHMAC(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	var p Pool
	if !fmtShowsState(p.Wrap(newHash())) {
		t.Error("the check does not find the state of a digest, which is not hidden")
	}
	if fmtShowsState(p.Wrap(hmac.New(newHash, testKey))) {
		t.Error("fmt prints the state of a wrapped HMAC")
	}
}

func TestReflectionCannotReachAnHMAC(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	var visit func(v reflect.Value)
	visit = func(v reflect.Value) {
		switch v.Kind() {
		case reflect.Pointer, reflect.Interface:
			visit(v.Elem())
		case reflect.Struct:
			for i := range v.NumField() {
				visit(v.Field(i))
			}
		case reflect.Array, reflect.Slice:
			if v.Len() > 0 {
				t.Errorf("reflection reaches a %v", v.Type())
			}
		}
	}
	visit(reflect.ValueOf(new(Pool).Wrap(hmac.New(newHash, testKey))))
}
