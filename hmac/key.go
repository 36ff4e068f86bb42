package hmac

import (
	"crypto"
	"hash"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A Key is an HMAC key that has been prepared once, which saves two
// compressions on every use. It is read-only: any number of goroutines may
// share one. No fmt verb prints its state.
//
// The methods of a zero or wiped Key panic, because anyone could forge its MACs.
type Key struct {
	// Two pointers deep: where fmt cannot call a method, as in an unexported
	// field, a wrong verb makes it follow one pointer, but never a second.
	secret **secret
}

type secret struct {
	key  digest.Key
	live bool
}

// NewKey prepares key for use with h, which must be SHA-1 or one of the six
// SHA-2 hashes. It keeps no reference to key.
func NewKey(h crypto.Hash, key []byte) (*Key, error) {
	a, ok := kernel.ForHash(h)
	if !ok {
		return nil, unsupported(h)
	}
	s := &secret{live: true}
	s.key.SetAndClearStack(a, key)
	return &Key{&s}, nil
}

// Append appends to dst the MAC of msg followed by more. The MAC may overwrite
// them.
//
// The parts are joined with nothing between them, so ("ab", "c") and
// ("a", "bc") have the same MAC. Put its length before a field that may vary.
func (k *Key) Append(dst, msg []byte, more ...[]byte) []byte {
	s := k.open()
	dst, out := digest.Extend(dst, s.key.Alg.Size())
	if len(more) == 0 {
		s.key.SumAndClearStack(out, msg)
	} else {
		s.key.SumPartsAndClearStack(out, msg, more...)
	}
	s.checkLive()
	return dst
}

// Verify reports, in constant time, whether tag is the MAC of msg followed by
// more, joined as in [Key.Append]. A tag of any other length is false.
func (k *Key) Verify(tag, msg []byte, more ...[]byte) bool {
	var want kernel.State
	equal := Equal(tag, k.Append(want[:0], msg, more...))
	clear(want[:]) // it is the right tag for a message that may be forged
	return equal
}

// AppendBatch appends the MAC of each message to dst, computing several at
// once. A message may overlap its own MAC. If it overlaps another's, the call
// panics before it writes anything.
func (k *Key) AppendBatch(dst []byte, msgs [][]byte) []byte {
	s := k.open()
	dst = batch.AppendMACs(dst, &s.key, msgs)
	s.checkLive()
	return dst
}

// New returns a hash that computes HMAC under the key. It has its own copy of
// the state, which [Key.Wipe] does not reach. No fmt verb prints it.
func (k *Key) New() hash.Hash { return k.start(digest.NewHMAC()) }

// start gives m a copy of the key. It is a separate function so that New is small
// enough to be inlined, which lets the hash stay on the caller's stack.
func (k *Key) start(m digest.HMAC) digest.HMAC {
	s := k.open()
	digest.StartHMAC(m, &s.key)
	s.checkLive()
	return m
}

// Size returns the length of a MAC in bytes.
func (k *Key) Size() int { return k.open().key.Alg.Size() }

// Wipe clears the key, and every copy of the Key with it. It must not run while
// the key is in use; to rotate a key, drop the pointer instead. Wiping a zero or
// wiped Key does nothing.
func (k *Key) Wipe() {
	if k == nil || k.secret == nil {
		return
	}
	s := *k.secret
	s.live = false
	s.key.Wipe()
}

func (k *Key) open() *secret {
	if k == nil || k.secret == nil {
		panic("hashcore/hmac: use of a zero Key; make one with NewKey")
	}
	s := *k.secret
	s.checkLive()
	return s
}

// checkLive runs again after a call has read the state. Wipe removes the mark
// first, so a call that races with it panics rather than return a weak MAC. That
// is best effort: a CPU with weaker ordering than x86 may defeat it.
func (s *secret) checkLive() {
	if !s.live {
		panic("hashcore/hmac: use of a wiped Key")
	}
}
