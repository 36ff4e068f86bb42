package keysearch

import (
	"bytes"
	"crypto"
	_ "crypto/sha1" // These imports make crypto.Hash.New work.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"crypto/subtle"
	"encoding"
	"hash"
)

// A Value is a secret that must not be left in memory.
type Value struct {
	Name  string
	Bytes []byte
}

// MessageValues returns the forms that a secret takes when h hashes it from the
// start of a block: its bytes, and the message schedule of its first block with the
// round constants added, which is how some kernels store it.
func MessageValues(h crypto.Hash, name string, secret []byte) []Value {
	values := []Value{{name, secret}}
	if blockSize := h.New().BlockSize(); len(secret) >= blockSize {
		plain, withConstants := schedule(h, secret[:blockSize])
		return append(values, Value{"schedule of " + name, plain}, Value{"schedule plus constants of " + name, withConstants})
	}
	// The rest of the block is unknown, so only the secret's own words count.
	_, withConstants := schedule(h, append(bytes.Clone(secret), make([]byte, 128)...))
	return append(values, Value{"schedule plus constants of " + name, withConstants[:len(secret)&^7]})
}

// KeyValues returns the forms that key takes as an HMAC key for h: its bytes, its
// digest if it is longer than a block, the two padded keys, their message schedules,
// and the [StateValues] for message.
func KeyValues(h crypto.Hash, name string, key, message []byte) []Value {
	values := append(MessageValues(h, name, key), StateValues(h, name, key, message)...)
	if len(key) > h.New().BlockSize() {
		key = shortened(h, key)
		values = append(values, Value{"digest of " + name, key})
	}
	for side, pad := range map[string]byte{"inner": innerPad, "outer": outerPad} {
		block := padded(h, key, pad)
		plain, withConstants := schedule(h, block)
		// Words past the key, and some of the first that are computed from them, are
		// the same for every key.
		keyWords, laterWords := len(key)&^7, 2*len(block)
		values = append(values,
			Value{side + " padded " + name, block[:len(key)]},
			Value{side + " schedule of " + name, plain[laterWords:]},
			Value{side + " schedule plus constants of " + name, append(withConstants[:keyWords:keyWords], withConstants[laterWords:]...)})
	}
	return values
}

// StateValues returns the two keyed states of HMAC over h under key, and the inner
// state after each whole block of message.
func StateValues(h crypto.Hash, name string, key, message []byte) []Value {
	inner, outer := h.New(), h.New()
	inner.Write(padded(h, shortened(h, key), innerPad))
	outer.Write(padded(h, shortened(h, key), outerPad))
	values := []Value{{"inner state of " + name, stateOf(inner)}, {"outer state of " + name, stateOf(outer)}}
	for n := inner.BlockSize(); len(message) >= n; message = message[n:] {
		inner.Write(message[:n])
		values = append(values, Value{"running state of " + name, stateOf(inner)})
	}
	return values
}

const innerPad, outerPad = 0x36, 0x5c

// shortened returns key, or its digest if key is longer than a block of h.
func shortened(h crypto.Hash, key []byte) []byte {
	digest := h.New()
	if len(key) <= digest.BlockSize() {
		return key
	}
	digest.Write(key)
	return digest.Sum(nil)
}

// padded returns a block of h that is filled with pad, XORed with key.
func padded(h crypto.Hash, key []byte, pad byte) []byte {
	block := bytes.Repeat([]byte{pad}, h.New().BlockSize())
	subtle.XORBytes(block, block, key)
	return block
}

// stateOf returns the state of a digest from the standard library.
func stateOf(digest hash.Hash) []byte {
	marshaled, err := digest.(encoding.BinaryMarshaler).MarshalBinary()
	if err != nil {
		panic(err)
	}
	// The state lies between a 4-byte identifier and the buffer and length.
	return marshaled[4 : len(marshaled)-digest.BlockSize()-8]
}
