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

// An hmacState is what an [HMAC] points to. It holds no copy of the key, so that
// [Key.Wipe] makes every HMAC that was started from that key unusable, and their clones too.
type hmacState struct {
	inner innerHash
	key   *Key
}

func (h HMAC) open() *hmacState { return (*hmacState)(h.state) }

// NewHMAC returns an HMAC without a key, which must be passed to [StartHMAC]. The
// two are separate so that this one can be inlined, and its result stay on the stack.
func NewHMAC() HMAC { return HMAC{unsafe.Pointer(&hmacState{inner: newInnerHash()})} }

// StartHMAC makes h an HMAC under k that has had no input. h keeps a pointer to k.
func StartHMAC(h HMAC, k *Key) {
	h.open().key = k
	h.Reset()
}

// KeyOf returns the key that h reads.
func KeyOf(h HMAC) *Key { return h.open().key }

func (h HMAC) Size() int      { return h.open().key.Alg.Size() }
func (h HMAC) BlockSize() int { return h.open().key.Alg.BlockSize() }

func (h HMAC) Write(p []byte) (int, error) {
	s := h.open()
	s.inner.write(p, s.key)
	return len(p), nil
}

func (h HMAC) Reset() {
	s := h.open()
	s.inner.restart(s.key)
	s.key.CheckNotWiped()
}

func (h HMAC) Sum(b []byte) []byte {
	s := h.open()
	s.key.CheckNotWiped()
	b, out := Extend(b, h.Size())
	s.inner.sumMAC(out, s.key)
	s.key.CheckNotWiped()
	return b
}

func (h HMAC) Clone() (hash.Cloner, error) {
	s := h.open()
	s.key.CheckNotWiped()
	inner, err := s.inner.clone()
	if err != nil {
		return nil, err
	}
	wipe.Registers()
	return HMAC{unsafe.Pointer(&hmacState{inner, s.key})}, nil
}
