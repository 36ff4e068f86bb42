package keysearch

import "math/rand/v2"

// A Secrets gives a call its keys. The key with a given index and size is the same
// every time it is asked for, and is unrelated to any other key.
type Secrets struct {
	seed     uint64
	cleanups []func()
}

// Cleanup arranges for f to run just before the search. It runs on another goroutine,
// so that it cannot overwrite what the call has left on its own stack.
func (s *Secrets) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

// Key returns a new copy of the key with the given index, which has size bytes.
// The copy is cleared before the search.
func (s *Secrets) Key(index, size int) []byte {
	// One byte at a time, so that no word of the key is ever on the stack.
	random := rand.NewPCG(s.seed, uint64(index)<<32|uint64(size))
	key := make([]byte, size)
	for i := range key {
		key[i] = byte(random.Uint64())
	}
	s.Cleanup(func() { clear(key) })
	return key
}
