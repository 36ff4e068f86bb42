package merkle_test

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/merkle"
)

// maxStateSize is the documented limit on the length of a Builder's state.
const maxStateSize = 2103

func marshal(t testing.TB, b *merkle.Builder) []byte {
	t.Helper()
	state, err := b.MarshalBinary()
	if err != nil || len(state) > maxStateSize {
		t.Fatalf("MarshalBinary = %d bytes, %v", len(state), err)
	}
	return state
}

// resume returns a new Builder that has been given b's state.
func resume(t *testing.T, b *merkle.Builder) *merkle.Builder {
	t.Helper()
	var resumed merkle.Builder
	state := marshal(t, b)
	if err := resumed.UnmarshalBinary(state); err != nil {
		t.Fatal(err)
	}
	clear(state)
	return &resumed
}

// withChecksum returns the state that has this body.
func withChecksum(body []byte) []byte {
	checksum := sha256.Sum256(body)
	return slices.Concat(body, checksum[:])
}

// makeState returns a state of version 1 with these fields, whether or not they make sense.
func makeState(scheme, mutated byte, limit, count uint64, nodes []byte) []byte {
	body := []byte{'h', 'c', 'm', 'b', 1, scheme, mutated}
	body = binary.BigEndian.AppendUint64(body, limit)
	body = binary.BigEndian.AppendUint64(body, count)
	return withChecksum(append(body, nodes...))
}

func TestResumeAtEveryCount(t *testing.T) {
	counts := countsToTest(40, 2*batchLeaves+1)
	eachScheme(t, func(t *testing.T, ts testScheme) {
		ref := newReference(ts, randomLeaves(slices.Max(counts)))
		states := map[int][]byte{} // from the first plan
		hashtest.EachPlan(t, func(t *testing.T) {
			b := ts.scheme.NewBuilder()
			for _, count := range counts {
				b.Add(ref.leaves[32*b.Count() : 32*count])
				b = resume(t, b)
				if got, err := b.Root(); got != ref.root(count) || err != nil || b.Count() != uint64(count) {
					t.Fatalf("resumed at %d leaves: Count = %d, Root = %x, %v", count, b.Count(), got, err)
				}
				if states[count] == nil {
					atOnce := ts.scheme.NewBuilder()
					atOnce.Add(ref.leaves[:32*count])
					states[count] = marshal(t, atOnce)
				}
				if got, _ := b.AppendBinary([]byte("kept")); string(got) != "kept"+string(states[count]) {
					t.Fatalf("the state of %d leaves depends on the calls or on the plan", count)
				}
			}
		})
	})
}

//go:embed testdata/builder-states-v1.txt
var storedStates string

// A storedState is a line of testdata/builder-states-v1.txt, which explains the fields.
type storedState struct {
	name                   string
	limit, count           uint64
	mutated                bool
	state, root, laterRoot []byte
}

func readStoredStates(t testing.TB) (all []storedState) {
	for line := range strings.Lines(storedStates) {
		if line[0] == '#' {
			continue
		}
		var s storedState
		if _, err := fmt.Sscanf(line, "%s %d %d %t %x %x %x", &s.name, &s.limit, &s.count, &s.mutated, &s.root, &s.laterRoot, &s.state); err != nil {
			t.Fatal(err)
		}
		all = append(all, s)
	}
	if len(all) == 0 {
		t.Fatal("there are no stored states")
	}
	return all
}

func TestStoredStatesOpen(t *testing.T) {
	for _, s := range readStoredStates(t) {
		scheme := map[string]merkle.Scheme{"rfc6962": merkle.RFC6962(), "ssz": merkle.SSZ(s.limit), "bitcoin": merkle.Bitcoin()}[s.name]
		for _, b := range []*merkle.Builder{new(merkle.Builder), scheme.NewBuilder()} {
			if err := b.UnmarshalBinary(s.state); err != nil || b.Count() != s.count {
				t.Fatalf("%s, %d leaves: Count = %d, %v", s.name, s.count, b.Count(), err)
			}
			if !bytes.Equal(marshal(t, b), s.state) {
				t.Errorf("%s, %d leaves: the state is written differently now", s.name, s.count)
			}
			for _, want := range [][]byte{s.root, s.laterRoot} {
				if got, err := b.Root(); got != [32]byte(want) || (err == merkle.ErrMutated) != s.mutated {
					t.Errorf("%s, resumed at %d leaves: at %d, Root = %x, %v; want %x", s.name, s.count, b.Count(), got, err, want)
				}
				b.Add(bytes.Repeat([]byte{0xaa}, 32))
			}
		}
	}
}

func TestResumeVector(t *testing.T) {
	scheme := merkle.SSZ(1 << 32)
	leaves := scheme.AppendLeaves(nil, [][]byte{[]byte("r0"), []byte("r1"), []byte("r2")})
	b := scheme.NewBuilder()
	b.Add(leaves[:64])
	b = resume(t, b)
	b.Add(leaves[64:])
	want := unhex("b8b6e36bc33c13cebeb6f250360acbadd16fb73010c123e32a646f4f517bf5b2")[0] // from Python's hashlib
	if got, err := b.Root(); got != [32]byte(want) || err != nil {
		t.Errorf("got %x, %v; want %x", got, err, want)
	}
}

func TestBadStatesChangeNothing(t *testing.T) {
	nodes := randomLeaves(65)
	b, untouched := merkle.SSZ(100).NewBuilder(), merkle.SSZ(100).NewBuilder()
	b.Add(nodes[:7*32])
	untouched.Add(nodes[:7*32])
	refuse := func(state []byte, cause string) {
		t.Helper()
		wantError(t, b.UnmarshalBinary(state), cause)
		var zero merkle.Builder
		if !strings.HasPrefix(cause, "is for") {
			wantError(t, zero.UnmarshalBinary(state), cause)
			wantPanic(t, "zero Scheme", func() { zero.Root() })
		}
	}

	good := makeState(2, 0, 100, 3, nodes[:64])
	eachBitFlipped(good, func() { refuse(good, "the state") })
	for n := range good {
		refuse(good[:n], "the state")
	}
	refuse(append(good, '\n'), "checksum")
	refuse([]byte("sha\x03 and so on"), "does not begin as a Builder's state does")
	refuse(withChecksum(slices.Concat([]byte("hcmb\x02"), good[5:])), "version 2")
	refuse(withChecksum(good[:22]), "too short")
	refuse(makeState(2, 0, 0, math.MaxUint64, nodes), "too long")
	refuse(makeState(0, 0, 0, 0, nil), "unknown scheme 0")
	refuse(makeState(4, 0, 0, 0, nil), "unknown scheme 4")
	refuse(makeState(1, 0, 100, 0, nil), "only SSZ")
	refuse(makeState(2, 0, 100, 128, nodes[:32]), "more leaves than its limit")
	refuse(makeState(2, 0, 100, 3, nodes[:63]), "wrong length")
	refuse(makeState(2, 0, 100, 3, nodes[:96]), "wrong length")
	refuse(makeState(2, 1, 100, 3, nodes[:64]), "equal siblings")
	refuse(makeState(3, 2, 0, 3, nodes[:64]), "equal siblings")
	refuse(makeState(3, 1, 0, 1, nodes[:32]), "equal siblings")
	refuse(makeState(1, 0, 0, 3, nodes[:64]), "is for RFC 6962, not for SSZ with the limit 100")
	refuse(makeState(2, 0, 101, 3, nodes[:64]), "is for SSZ with the limit 101, not")

	if !bytes.Equal(marshal(t, b), marshal(t, untouched)) {
		t.Error("a refused state changed the Builder")
	}
	b.Add(nodes[:32])
	if err := b.UnmarshalBinary(good); err != nil || !bytes.Equal(marshal(t, b), good) {
		t.Errorf("a good state did not replace the Builder's leaves: %v", err)
	}
}

func TestCountDoesNotOverflow(t *testing.T) {
	var b merkle.Builder
	if err := b.UnmarshalBinary(makeState(1, 0, 0, math.MaxUint64-1, randomLeaves(63))); err != nil {
		t.Fatal(err)
	}
	wantError(t, b.Add(randomLeaves(2)), "more leaves than the limit")
	if err := b.Add(randomLeaves(1)); err != nil || resume(t, &b).Count() != math.MaxUint64 {
		t.Errorf("Count = %d, %v", b.Count(), err)
	}
	if got := len(marshal(t, &b)); got != maxStateSize {
		t.Errorf("the longest state has %d bytes, want %d", got, maxStateSize)
	}
}

// A state that opens is the only encoding of its Builder, and that Builder works. The
// input is tried as it is and with a right checksum, which fuzzing would never find.
func FuzzUnmarshalBinary(f *testing.F) {
	for _, s := range readStoredStates(f) {
		f.Add(s.state[:len(s.state)-sha256.Size])
	}
	leaves := randomLeaves(3)
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, state := range [][]byte{data, withChecksum(data)} {
			var b merkle.Builder
			if b.UnmarshalBinary(state) != nil {
				continue
			}
			if again := marshal(t, &b); !bytes.Equal(again, state) {
				t.Fatalf("%x opens as %x", state, again)
			}
			b.Add(leaves)
			want, wantErr := b.Root()
			if got, err := resume(t, &b).Root(); got != want || err != wantErr {
				t.Fatalf("after resuming, Root = %x, %v; want %x, %v", got, err, want, wantErr)
			}
		}
	})
}
