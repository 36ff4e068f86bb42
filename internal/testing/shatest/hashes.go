package shatest

import (
	"crypto"
	"crypto/md5"
	"encoding"
	"fmt"
	"hash"
	"reflect"
	"slices"
)

// WriteAll writes each of parts to h, and returns h. It panics if a write falls short.
func WriteAll(h hash.Hash, parts ...[]byte) hash.Hash {
	for _, p := range parts {
		if n, err := h.Write(p); n != len(p) || err != nil {
			panic(fmt.Sprintf("Write of %d bytes returned %d, %v", len(p), n, err))
		}
	}
	return h
}

// Marshal returns h's marshalled state.
func Marshal(h hash.Hash) []byte { return Must(h.(encoding.BinaryMarshaler).MarshalBinary()) }

// Unmarshal calls h's UnmarshalBinary method.
func Unmarshal(h hash.Hash, state []byte) error {
	return h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
}

// Restore sets h to a marshalled state, which must be valid, and returns h.
func Restore(h hash.Hash, state []byte) hash.Hash {
	if err := Unmarshal(h, state); err != nil {
		panic(err)
	}
	return h
}

// Clone returns a clone of h.
func Clone(h hash.Hash) hash.Hash {
	c, err := h.(hash.Cloner).Clone()
	if err != nil {
		panic(err)
	}
	return c
}

// SumEach returns the results of sum for each of msgs, joined.
func SumEach(msgs [][]byte, sum func([]byte) []byte) (all []byte) {
	for _, msg := range msgs {
		all = append(all, sum(msg)...)
	}
	return all
}

// SumAll returns the digests of hs, joined.
func SumAll(hs []hash.Hash) (all []byte) {
	for _, h := range hs {
		all = h.Sum(all)
	}
	return all
}

// MethodNames returns the names of h's exported methods.
func MethodNames(h hash.Hash) (names []string) {
	typ := reflect.TypeOf(h)
	for i := range typ.NumMethod() {
		names = append(names, typ.Method(i).Name)
	}
	return names
}

// UsesBoringCrypto reports whether the standard library's hashes are BoringCrypto's.
func UsesBoringCrypto() bool {
	return reflect.TypeOf(crypto.SHA256.New()).Elem().PkgPath() == "crypto/internal/boring"
}

// CanClone reports whether h has a Clone method. The standard library's hashes have
// none when they come from BoringCrypto or from Go's FIPS module v1.0.0.
func CanClone(h hash.Hash) bool {
	_, ok := h.(hash.Cloner)
	return ok
}

// HasMethodsOf reports whether ours has the methods of std, a hash of the standard
// library, and no others. If std comes from a module that lacks some of Go's usual
// methods, ours may have those as well.
func HasMethodsOf(ours, std hash.Hash) bool {
	got, want := MethodNames(ours), MethodNames(std)
	if !CanClone(std) {
		got = slices.DeleteFunc(got, func(name string) bool {
			return (name == "Clone" || name == "ConstantTimeSum") && !slices.Contains(want, name)
		})
	}
	return slices.Equal(got, want)
}

// A Wrapper is a hash of an unknown type that writes to another hash.
type Wrapper struct{ hash.Hash }

// An incomparable is a hash that panics when it is compared with ==.
type incomparable struct {
	hash.Hash
	_ []byte
}

// UnusualFactories returns hash constructors for which HMAC's fast path would give a wrong
// result. They are built from the given constructors of SHA-256 and SHA-224.
func UnusualFactories(new256, new224 func() hash.Hash) map[string]func() hash.Hash {
	otherIV := Marshal(new256())
	otherIV[5] ^= 1
	calls := 0
	return map[string]func() hash.Hash{
		"foreign":      md5.New,
		"wrapped":      func() hash.Hash { return Wrapper{Hash: new256()} },
		"incomparable": func() hash.Hash { return incomparable{Hash: new256()} },
		"used":         func() hash.Hash { return WriteAll(new256(), []byte("salt")) },
		"other IV":     func() hash.Hash { return Restore(new256(), otherIV) },
		"alternating": func() hash.Hash {
			calls++
			return []func() hash.Hash{new256, new224}[calls%2]()
		},
	}
}
