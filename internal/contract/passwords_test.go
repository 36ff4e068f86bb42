package contract

import (
	"crypto"
	stdpbkdf2 "crypto/pbkdf2"
	"crypto/sha3"
	_ "embed"
	"hash"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

func checkKeyBatch[H hash.Hash](t *testing.T, ours, std func() H, r random, count, iter, length int) {
	passwords, salts := make([]string, count), make([][]byte, count)
	for i := range count {
		passwords[i], salts[i] = string(r.bytes(r.among(0, 8, 20, boundaryLength(r)))), r.bytes(r.among(0, 16, 16, boundaryLength(r)))
	}
	keys, err := pbkdf2.KeyBatch(ours, passwords, salts, iter, length)
	if len(keys) != count || err != nil {
		t.Fatalf("got %d keys and %v, want %d", len(keys), err, count)
	}
	for i, key := range keys {
		same(t, "key, count, iterations and length", key, derived(stdpbkdf2.Key(std, passwords[i], salts[i], iter, length)), i, count, iter, length)
		clear(key[:cap(key)]) // which must not reach the next
	}
}

// A key's blocks are chains of their own, so one key may lie in two groups of lanes.
func TestKeyBatch(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		d := a.Size()
		for count := 0; count <= 2*a.choice().Lanes+2; count += stride(3) {
			for _, length := range []int{d, 2*d + 1, 1, d - 1, d + 1, 5 * d}[:6/stride(3)] {
				checkKeyBatch(t, a.ours, a.New, r, count, r.IntN(6)-1, length)
			}
		}
		if !hurried() {
			checkKeyBatch(t, a.ours, a.New, r, a.choice().Lanes+1, 600, d)
			checkKeyBatch(t, a.ours, a.New, r, 2, 2, 257*d+1) // a block's number outgrows a byte
		}
	})
}

//go:embed testdata/bip39.txt
var bip39 string

func TestBIP39(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	var mnemonics []string
	var want []byte
	for line := range strings.Lines(bip39) {
		if seed, words, _ := strings.Cut(strings.TrimSpace(line), " "); seed != "#" {
			mnemonics, want = append(mnemonics, words), append(want, unhex(seed)...)
		}
	}
	if len(mnemonics) != 24 {
		t.Fatalf("%d vectors, want 24", len(mnemonics))
	}
	hashtest.EachPlan(t, func(t *testing.T) {
		seeds, err := pbkdf2.KeyBatch(sha512.New, mnemonics, slices.Repeat([][]byte{[]byte("mnemonicTREZOR")}, len(mnemonics)), 2048, 64)
		same(t, "seeds", derived(slices.Concat(seeds...), err), want)
	})
}

func TestKeyBatchTakesAnyHash(t *testing.T) {
	r := seeded(9)
	for count := range 4 {
		checkKeyBatch(t, sha3.New256, sha3.New256, r, count, 3, 70)
		checkKeyBatch(t, crypto.SHA512.New, crypto.SHA512.New, r, count, 3, 70)
		std := oddFactories(crypto.SHA256.New, crypto.SHA224.New)
		for name, factory := range oddFactories(sha256.New, sha256.New224) {
			if name != "alternating" { // it has no one digest size
				checkKeyBatch(t, factory, std[name], r, count, 3, 70)
			}
		}
	}
}

func TestKeyBatchRefusesMisuse(t *testing.T) {
	for _, h := range []func() hash.Hash{sha256.New, crypto.MD5.New} {
		for _, salts := range []int{0, 1, 3} {
			panics(t, "passwords and salts have different lengths", func() { pbkdf2.KeyBatch(h, make([]string, 2), make([][]byte, salts), 1, 1) })
		}
	}
	shared := sha256.New()
	panics(t, "does not produce unique values", func() { pbkdf2.KeyBatch(func() hash.Hash { return shared }, []string{""}, [][]byte{nil}, 1, 1) })
}
