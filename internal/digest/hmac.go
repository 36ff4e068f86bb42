package digest

import (
	"hash"
	"unsafe"

	"github.com/hashcore/hashcore/internal/wipe"
)

// An HMAC is a MAC in progress.
//
// Its pointer is an unsafe.Pointer only because fmt, and loggers that use reflection,
// follow every other kind of pointer and would print the key's states. An HMAC is one
// word, so storing it in an interface needs no allocation.
type HMAC struct{ state unsafe.Pointer }

func (h HMAC) open() *hmacState { return (*hmacState)(h.state) }

// NewHMAC returns an HMAC without a key, which must be passed to [StartHMAC]. The
// two are separate so that this one can be inlined, and its result stay on the stack.
func NewHMAC() HMAC { return HMAC{unsafe.Pointer(newHMACState())} }

// StartHMAC gives h a copy of k. It is never inlined, so that the compiler cannot
// move the caller's later check for a wiped key ahead of that copy.
//
//go:noinline
func StartHMAC(h HMAC, k *Key) {
	*h.open().key() = *k
	h.Reset()
}

func (h HMAC) Size() int      { return h.open().key().Alg.Size() }
func (h HMAC) BlockSize() int { return h.open().key().Alg.BlockSize() }

func (h HMAC) Write(p []byte) (int, error) {
	s := h.open()
	s.inner.write(p, s.key())
	return len(p), nil
}

func (h HMAC) Reset() {
	s := h.open()
	s.inner.restart(s.key())
}

func (h HMAC) Sum(b []byte) []byte {
	s := h.open()
	b, out := Extend(b, h.Size())
	s.inner.sumMAC(out, s.key())
	return b
}

func (h HMAC) Clone() (hash.Cloner, error) {
	s := h.open()
	inner, err := s.inner.clone()
	if err != nil {
		return nil, err
	}
	clone := stateAround(inner)
	*clone.key() = *s.key() // an assignment of its own needs no copy on the stack
	wipe.Registers()
	return HMAC{unsafe.Pointer(clone)}, nil
}
