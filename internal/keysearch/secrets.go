package keysearch

import (
	"bytes"
	"crypto"
	_ "crypto/sha1" // These imports make crypto.Hash.New work.
	_ "crypto/sha256"
	_ "crypto/sha512"
	"encoding"
	"math/rand/v2"
)

// A Secrets gives a call its keys. The key with a given index and size is the same
// every time it is asked for, and is unrelated to any other key.
type Secrets struct{ seed uint64 }

// Key returns a new copy of the key with the given index, which has size bytes.
// The caller must clear it.
func (s Secrets) Key(index, size int) []byte {
	// One byte at a time, so that no word of the key is ever on the stack.
	random := rand.NewPCG(s.seed, uint64(index)<<32|uint64(size))
	key := make([]byte, size)
	for i := range key {
		key[i] = byte(random.Uint64())
	}
	return key
}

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
// digest if it is longer than a block, the two padded keys, their message
// schedules, and the two keyed states.
func KeyValues(h crypto.Hash, name string, key []byte) []Value {
	values := MessageValues(h, name, key)
	blockSize := h.New().BlockSize()
	if len(key) > blockSize {
		digest := h.New()
		digest.Write(key)
		key = digest.Sum(nil)
		values = append(values, Value{"digest of " + name, key})
	}
	for side, pad := range map[string]byte{"inner": 0x36, "outer": 0x5c} {
		block := bytes.Repeat([]byte{pad}, blockSize)
		for i, b := range key {
			block[i] ^= b
		}
		// Words that lie wholly past the key are the same for every key.
		plain, withConstants := schedule(h, block)
		keyWords, laterWords := len(key)&^7, 2*blockSize
		values = append(values,
			Value{side + " padded " + name, block[:len(key)]},
			Value{side + " schedule of " + name, plain[laterWords:]},
			Value{side + " schedule plus constants of " + name, append(withConstants[:keyWords:keyWords], withConstants[laterWords:]...)},
			Value{side + " state of " + name, StateAfter(h, block)})
	}
	return values
}

// StateAfter returns the state of h after the whole blocks in message.
func StateAfter(h crypto.Hash, message []byte) []byte {
	digest := h.New()
	digest.Write(message)
	marshaled, err := digest.(encoding.BinaryMarshaler).MarshalBinary()
	if err != nil {
		panic(err)
	}
	// The state lies between a 4-byte identifier and the buffer and length.
	return marshaled[4 : len(marshaled)-digest.BlockSize()-8]
}
