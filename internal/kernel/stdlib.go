//go:build gc && !purego && (!amd64 || hashcore_stdlib)

package kernel

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
)

// This file is the seam to the standard library's kernels.

const hasStdlib = true

// stdlibSum spares a one-shot the round trip through a marshalled state.
func stdlibSum(a Algorithm, out, msg []byte) {
	switch a {
	case SHA1:
		*(*[sha1.Size]byte)(out) = sha1.Sum(msg)
	case SHA224:
		*(*[sha256.Size224]byte)(out) = sha256.Sum224(msg)
	case SHA256:
		*(*[sha256.Size]byte)(out) = sha256.Sum256(msg)
	case SHA384:
		*(*[sha512.Size384]byte)(out) = sha512.Sum384(msg)
	case SHA512:
		*(*[sha512.Size]byte)(out) = sha512.Sum512(msg)
	case SHA512_224:
		*(*[sha512.Size224]byte)(out) = sha512.Sum512_224(msg)
	case SHA512_256:
		*(*[sha512.Size256]byte)(out) = sha512.Sum512_256(msg)
	}
}

// stdlibCompress is compressInGo by way of a standard digest, whose state can
// be set and read only in marshalled form. It uses the algorithm of each family
// whose digest is the whole state.
func stdlibCompress(a Algorithm, out []byte, in *State, msg []byte, before uint64) {
	a = [...]Algorithm{Family1: SHA1, Family256: SHA256, Family512: SHA512}[a.Family()]
	final := before&unpadded == 0
	var buf [MaxMarshaledSize]byte
	state := buf[:a.MarshaledSize()]
	a.Marshal(state, in, nil, before&^unpadded)

	// The same steps stand three times because a digest stays off the heap
	// only where the compiler sees which constructor made it.
	switch a {
	case SHA1:
		h := sha1.New()
		check(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state))
		must(h.Write(msg))
		if final {
			state = h.Sum(buf[:0])
		} else {
			state = must(h.(encoding.BinaryAppender).AppendBinary(buf[:0]))
		}
	case SHA256:
		h := sha256.New()
		check(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state))
		must(h.Write(msg))
		if final {
			state = h.Sum(buf[:0])
		} else {
			state = must(h.(encoding.BinaryAppender).AppendBinary(buf[:0]))
		}
	case SHA512:
		h := sha512.New()
		check(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state))
		must(h.Write(msg))
		if final {
			state = h.Sum(buf[:0])
		} else {
			state = must(h.(encoding.BinaryAppender).AppendBinary(buf[:0]))
		}
	}
	if !final {
		state, _, _ = a.Unmarshal(state)
	}
	copy(out, state)
}

// check panics on an error, since to go on would give a wrong digest.
func check(err error) {
	if err != nil {
		panic("hashcore: the standard library's hash failed: " + err.Error())
	}
}

func must[T int | []byte](result T, err error) T {
	check(err)
	return result
}
