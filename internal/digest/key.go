package digest

import (
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// A Key is an HMAC key (RFC 2104) whose two padded blocks have been compressed.
//
// Set, Sum and SumParts may leave copies of the key on the stack and in registers, so
// they are for a caller that clears those once, after many calls. Each has a variant
// that does the clearing itself.
type Key struct {
	Pads  kernel.Pads
	Alg   kernel.Algorithm
	Wiped bool // set by [Key.Wipe]
}

// KeyDepth returns the most bytes of stack that Set, Sum and SumParts use for a,
// when a small function calls them.
func KeyDepth(a kernel.Algorithm) int { return 704 + a.StreamDepth() }

// Set prepares key for HMAC over a.
func (k *Key) Set(a kernel.Algorithm, key []byte) {
	k.Alg, k.Wiped = a, false
	k.Pads.SetKey(a, key)
}

// SetAndClear is [Key.Set], and leaves no other copy of key.
func (k *Key) SetAndClear(a kernel.Algorithm, key []byte) {
	k.Alg, k.Wiped = a, false
	if a.StaysInRegisters(len(key)) {
		k.Pads.SetKey(a, key)
		wipe.Registers()
	} else {
		wipe.After(a.SetKeyDepth(len(key)), func() { k.Pads.SetKey(a, key) })
	}
}

// Wipe marks k as wiped, and then clears everything in it that came from the key.
func (k *Key) Wipe() {
	k.Wiped = true
	k.Pads = kernel.Pads{}
}

// CheckNotWiped panics if k has been wiped. A call checks after it has read k's states.
// Wipe marks k before it clears them, so a call that races with Wipe panics and does not
// return a MAC under zeros. A CPU that orders memory more weakly than x86 may defeat this.
func (k *Key) CheckNotWiped() {
	if k.Wiped {
		panic("hashcore/hmac: use of a wiped Key")
	}
}

// Sum writes the MAC of msg to out, which is as long as a digest and may overlap msg.
func (k *Key) Sum(out, msg []byte) {
	kernel.FinishMAC(k.Alg, out, &k.Pads.Inner, &k.Pads.Outer, msg, uint64(k.Alg.BlockSize()))
}

// SumAndClear is [Key.Sum], and leaves no copy of a keyed state.
func (k *Key) SumAndClear(out, msg []byte) {
	k.finishAndClear(out, &k.Pads.Inner, msg, uint64(k.Alg.BlockSize()))
}

// SumParts is [Key.Sum] for the message that is first followed by each of more.
//
//go:noinline
func (k *Key) SumParts(out, first []byte, more ...[]byte) {
	length := uint64(len(first))
	for _, part := range more {
		length += uint64(len(part))
	}
	if length > kernel.MaxBlockSize {
		k.sumLongParts(out, first, more)
		return
	}
	// Joining a short message takes less time than writing its parts to a Digest.
	var buffer [kernel.MaxBlockSize]byte
	n := copy(buffer[:], first)
	for _, part := range more {
		n += copy(buffer[n:], part)
	}
	k.Sum(out, buffer[:n])
	clear(buffer[:]) // In HKDF, the message begins with part of the derived key.
}

// sumLongParts is [Key.SumParts] for a message of any length.
//
//go:noinline
func (k *Key) sumLongParts(out, first []byte, more [][]byte) {
	var inner Digest
	Resume(&inner, k.Alg, &k.Pads.Inner, uint64(k.Alg.BlockSize()))
	inner.Write(first)
	for _, part := range more {
		inner.Write(part)
	}
	state, bytesHashed, buffered := Progress(&inner)
	kernel.FinishMAC(k.Alg, out, state, &k.Pads.Outer, buffered, bytesHashed)
	inner = Digest{}
}

// SumPartsAndClear is [Key.SumParts], and leaves no copy of a keyed state.
func (k *Key) SumPartsAndClear(out, first []byte, more ...[]byte) {
	if k.Alg.StreamLeavesState() {
		wipe.After(KeyDepth(k.Alg), func() { k.SumParts(out, first, more...) })
	} else {
		wipe.Reserve()
		k.SumParts(out, first, more...)
		wipe.Registers()
	}
}

// finishAndClear is [kernel.FinishMAC] with k's outer state, and leaves no copy
// of a keyed state.
func (k *Key) finishAndClear(out []byte, inner *kernel.State, rest []byte, bytesHashed uint64) {
	// A long message keeps a state on the stack between the calls of any kernel, and the
	// stack must not grow then.
	if k.Alg.StreamLeavesState() || len(rest) > kernel.MaxCallBytes {
		wipe.After(k.Alg.StreamDepth(), func() { kernel.FinishMAC(k.Alg, out, inner, &k.Pads.Outer, rest, bytesHashed) })
	} else {
		kernel.FinishMAC(k.Alg, out, inner, &k.Pads.Outer, rest, bytesHashed)
		wipe.Registers()
	}
}

// startInnerHash makes inner the inner hash of an HMAC under k that has had no input.
func (k *Key) startInnerHash(inner *Digest) {
	Resume(inner, k.Alg, &k.Pads.Inner, uint64(k.Alg.BlockSize()))
	inner.keyed = true
	wipe.Registers()
}

// IsKeyed reports whether d is the inner hash of an HMAC. Code that compresses blocks
// for such a Digest must clear the stack afterwards.
func IsKeyed(d *Digest) bool { return d.keyed }

// writeAndClear is Write for a keyed Digest, on a kernel that leaves states on the stack.
func (d *Digest) writeAndClear(p []byte) {
	d.keyed = false
	wipe.After(d.alg.StreamDepth(), func() { d.Write(p) })
	d.keyed = true
}
