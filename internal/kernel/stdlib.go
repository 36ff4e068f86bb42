//go:build gc && !purego && (!amd64 || hashcore_stdlib)

package kernel

import (
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"

	"github.com/hashcore/hashcore"
)

// This file is the seam to the standard library's kernels. Where it is built,
// every job is made of calls to compress.
//
// The same steps stand several times, because a digest stays off the heap only
// where the compiler sees which constructor made it.

//go:noinline
func compress(a Algorithm, out []byte, in *State, msg []byte, before uint64) {
	if len(msg) > maxRun || a.single() != hashcore.Stdlib {
		compressInGo(a, out, in, msg, before)
		return
	}
	if in != nil || before != 0 {
		resume(a, out, a.OrIV(in), msg, before)
		return
	}
	// A one-shot needs no marshalled state.
	switch a {
	case SHA1:
		h := sha1.New()
		must(h.Write(msg))
		h.Sum(out[:0])
	case SHA224:
		h := sha256.New224()
		must(h.Write(msg))
		h.Sum(out[:0])
	case SHA256:
		h := sha256.New()
		must(h.Write(msg))
		h.Sum(out[:0])
	case SHA384:
		h := sha512.New384()
		must(h.Write(msg))
		h.Sum(out[:0])
	case SHA512:
		h := sha512.New()
		must(h.Write(msg))
		h.Sum(out[:0])
	case SHA512_224:
		h := sha512.New512_224()
		must(h.Write(msg))
		h.Sum(out[:0])
	case SHA512_256:
		h := sha512.New512_256()
		must(h.Write(msg))
		h.Sum(out[:0])
	}
}

// resume sets and reads a standard digest's state in the only way there is, in
// marshalled form. It uses the algorithm of each family whose digest is the
// whole state.
func resume(a Algorithm, out []byte, in *State, msg []byte, before uint64) {
	const magicSize = 4
	a = [...]Algorithm{Family1: SHA1, Family256: SHA256, Family512: SHA512}[a.Family()]

	// Marshal with fixed sizes: what spills into the empty block is ignored.
	var buf [MaxMarshaledSize]byte
	state := buf[:a.MarshaledSize()]
	copy(buf[:magicSize], a.Magic()[:magicSize])
	*(*State)(buf[magicSize:]) = *in
	binary.BigEndian.PutUint64(state[len(state)-8:], before&^unpadded)

	switch final := before&unpadded == 0; a {
	case SHA1:
		h := sha1.New()
		check(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state))
		must(h.Write(msg))
		if final {
			h.Sum(buf[:magicSize])
		} else {
			must(h.(encoding.BinaryAppender).AppendBinary(buf[:0]))
		}
	case SHA256:
		h := sha256.New()
		check(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state))
		must(h.Write(msg))
		if final {
			h.Sum(buf[:magicSize])
		} else {
			must(h.(encoding.BinaryAppender).AppendBinary(buf[:0]))
		}
	case SHA512:
		h := sha512.New()
		check(h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state))
		must(h.Write(msg))
		if final {
			h.Sum(buf[:magicSize])
		} else {
			must(h.(encoding.BinaryAppender).AppendBinary(buf[:0]))
		}
	}
	copy(out, buf[magicSize:])
}

// check panics on an error, since to go on would give a wrong digest.
func check(err error) {
	if err != nil {
		panic("hashcore: the standard library's hash failed: " + err.Error())
	}
}

func must[T int | []byte](_ T, err error) { check(err) }
