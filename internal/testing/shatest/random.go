package shatest

import (
	"encoding/binary"
	"math/rand/v2"
)

// A Random makes test data that is the same in every run.
type Random struct{ *rand.Rand }

// NewRandom returns the Random for a seed.
func NewRandom(seed uint64) Random { return Random{rand.New(rand.NewPCG(seed, 1804))} }

// Bytes returns n random bytes, with no spare capacity.
func (r Random) Bytes(n int) []byte {
	b := make([]byte, 0, n+8)
	for len(b) < n {
		b = binary.LittleEndian.AppendUint64(b, r.Uint64())
	}
	return b[:n:n]
}

// OneOf returns one of numbers.
func (r Random) OneOf(numbers ...int) int { return numbers[r.IntN(len(numbers))] }

// Bool returns true or false with equal chance.
func (r Random) Bool() bool { return r.IntN(2) == 0 }
