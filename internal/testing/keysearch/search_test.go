package keysearch

import (
	"bytes"
	"crypto"
	"encoding/binary"
	"encoding/hex"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// escaped makes the buffers that are stored in it go to the heap.
var escaped []byte

// plantOnStack leaves key in a stack frame that is dead once it returns.
//
//go:noinline
func plantOnStack(key []byte) {
	var frame [128]byte
	copy(frame[1:], key)
	runtime.KeepAlive(&frame)
}

// plantInRegisters leaves its arguments in the vector registers that carried them.
//
//go:noinline
func plantInRegisters(_, _, _, _, _, _, _, _, _, _ float64) {}

func TestPlantedCopiesAreFound(t *testing.T) {
	if !Ready(t) {
		return
	}
	plants := map[string]func(key []byte){
		"nothing":     func([]byte) {},
		"dead stack":  plantOnStack,
		"garbage":     func(key []byte) { escaped = bytes.Clone(key); escaped = nil },
		"other order": func(key []byte) { escaped = bytes.Clone(key); slices.Reverse(escaped) },
		"one lane of 32": func(key []byte) {
			escaped = make([]byte, 32*len(key))
			for i := range key {
				escaped[i/4*128+3-i%4] = key[i]
			}
		},
	}
	if runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64" {
		plants["registers"] = func(key []byte) {
			word := func(i int) float64 { return math.Float64frombits(binary.NativeEndian.Uint64(key[8*i:])) }
			plantInRegisters(0, 0, 0, 0, 0, 0, word(0), word(1), word(2), word(3))
		}
	}
	for name, plant := range plants {
		for _, stack := range []Stack{GrownStack, NewStack} {
			found := Search(t, stack, Call{
				Name:   name,
				Run:    func(s *Secrets) { plant(s.Key(0, 32)) },
				Values: func(s *Secrets) []Value { return KeyValues(crypto.SHA256, "key", s.Key(0, 32), nil) },
			})
			want := 1
			if name == "nothing" {
				want = 0
			}
			if len(found) != want || want == 1 && !strings.HasPrefix(found[0], name+" left the key at") {
				t.Errorf("with %s planted, the search found %q", name, found)
			}
		}
	}
}

// The last word of each schedule of the padded message "abc" was computed with a
// separate program, from FIPS 180-4.
func TestSchedule(t *testing.T) {
	for h, want := range map[crypto.Hash][2]string{
		crypto.SHA1:   {"822e0879", "4c90ca4f"},
		crypto.SHA256: {"12b1edeb", "d92366dd"},
		crypto.SHA512: {"92aeeed1a7bcf7d2", "fef3085df2044fe9"},
	} {
		block := make([]byte, h.New().BlockSize())
		copy(block, "abc\x80")
		block[len(block)-1] = 24
		plain, withConstants := schedule(h, block)
		if !strings.HasSuffix(hex.EncodeToString(plain), want[0]) || !strings.HasSuffix(hex.EncodeToString(withConstants), want[1]) {
			t.Errorf("%v: the schedules are %x and %x; want them to end in %v", h, plain, withConstants, want)
		}
	}
}
