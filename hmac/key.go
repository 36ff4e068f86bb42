package hmac

import (
	"crypto"
	"hash"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// A Key is an HMAC key whose two padded blocks have been hashed in advance, which
// saves that work in every MAC. Any number of goroutines may share a Key. No fmt
// verb prints its state.
//
// The methods of a zero or wiped Key panic, because anyone could forge its MACs.
type Key struct {
	// The key is behind two pointers so that fmt cannot print it. When fmt cannot call
	// a method, as on an unexported field, it may follow one pointer but never two.
	prepared **digest.Key
}

// NewKey prepares key for use with h, which must be SHA-1 or one of the six
// SHA-2 hashes. It keeps no reference to key.
func NewKey(h crypto.Hash, key []byte) (*Key, error) {
	a, ok := kernel.ForHash(h)
	if !ok {
		return nil, unsupported(h)
	}
	prepared := new(digest.Key)
	prepared.SetAndClear(a, key)
	return &Key{&prepared}, nil
}

// Append appends to dst the MAC of msg followed by more. The MAC may overlap
// the message.
//
// The parts are joined with nothing between them, so ("ab", "c") and
// ("a", "bc") have the same MAC. If a field may vary in length, put its length
// before it.
func (k *Key) Append(dst, msg []byte, more ...[]byte) []byte {
	key := k.open()
	dst, out := digest.Extend(dst, key.Alg.Size())
	if len(more) == 0 {
		key.SumAndClear(out, msg)
	} else {
		key.SumPartsAndClear(out, msg, more...)
	}
	key.CheckNotWiped()
	return dst
}

// Verify reports, in constant time, whether tag is the MAC of msg followed by
// more, joined as in [Key.Append]. It returns false for a tag of the wrong length.
func (k *Key) Verify(tag, msg []byte, more ...[]byte) bool {
	wipe.Reserve() // A stack that grew while want holds the tag would leave a copy behind.
	var want kernel.State
	equal := compareTag(tag, k.Append(want[:0], msg, more...)) == 1
	clear(want[:]) // It is the right tag for a message that may be forged.
	return equal
}

// AppendBatch appends the MAC of each message to dst, computing several at
// once. A message may overlap its own MAC. If it overlaps the MAC of another
// message, the call panics before it writes anything.
func (k *Key) AppendBatch(dst []byte, msgs [][]byte) []byte {
	key := k.open()
	dst = batch.AppendMACs(dst, key, msgs)
	key.CheckNotWiped()
	return dst
}

// New returns a hash that computes HMAC under the key. No fmt verb prints its state.
//
// The hash and its clones read the key from k, so after [Key.Wipe] their Sum, Reset
// and Clone panic. Each then still holds the running state of HMAC's inner hash. No MAC
// can be made from that state, although it can confirm a guess at the key.
func (k *Key) New() hash.Hash { return k.start(digest.NewHMAC()) }

// start makes m an HMAC under the key. It is a separate function so that New is small
// enough to be inlined, which lets the hash stay on the caller's stack.
func (k *Key) start(m digest.HMAC) digest.HMAC {
	digest.StartHMAC(m, k.open())
	return m
}

// Size returns the length of a MAC in bytes.
func (k *Key) Size() int { return k.open().Alg.Size() }

// Wipe clears the key, also for every copy of the Key and every hash from [Key.New]. It
// must not run while the key is in use, so call it only after the last Sum of those hashes.
// To replace a key that other goroutines may be using, drop the pointer instead. Wiping a
// zero or wiped Key does nothing.
//
// The other methods clear their own temporary copies. Wipe does not clear the slice
// that was given to [NewKey].
func (k *Key) Wipe() {
	if k != nil && k.prepared != nil {
		(*k.prepared).Wipe()
	}
}

// open returns the prepared key, and panics if k is zero or wiped.
func (k *Key) open() *digest.Key {
	if k == nil || k.prepared == nil {
		panic("hashcore/hmac: use of a zero Key; make one with NewKey")
	}
	key := *k.prepared
	key.CheckNotWiped()
	return key
}
