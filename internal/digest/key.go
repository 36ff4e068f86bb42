package digest

import "github.com/hashcore/hashcore/internal/kernel"

// A Key is an HMAC key (RFC 2104) whose two padded blocks have been compressed.
type Key struct {
	Pads kernel.Pads
	Alg  kernel.Algorithm
}

// Set prepares key for HMAC over a.
func (k *Key) Set(a kernel.Algorithm, key []byte) {
	k.Alg = a
	k.Pads.SetKey(a, key)
}

// Wipe clears everything in k that came from the key.
func (k *Key) Wipe() { k.Pads = kernel.Pads{} }

// Sum writes the MAC of msg to out, which is as long as a digest and may overlap msg.
func (k *Key) Sum(out, msg []byte) {
	kernel.FinishMAC(k.Alg, out, &k.Pads.Inner, &k.Pads.Outer, msg, uint64(k.Alg.BlockSize()))
}

// SumParts is [Key.Sum] for the message that is first followed by each of more.
func (k *Key) SumParts(out, first []byte, more ...[]byte) {
	var inner Digest
	k.startInnerHash(&inner)
	inner.Write(first)
	for _, part := range more {
		inner.Write(part)
	}
	k.finishMAC(out, &inner)
}

// startInnerHash sets inner to the state after the inner key block.
func (k *Key) startInnerHash(inner *Digest) {
	Resume(inner, k.Alg, &k.Pads.Inner, uint64(k.Alg.BlockSize()))
}

// finishMAC writes to out the MAC whose inner hash is inner, which does not change.
func (k *Key) finishMAC(out []byte, inner *Digest) {
	state, bytesHashed, buffered := Progress(inner)
	kernel.FinishMAC(k.Alg, out, state, &k.Pads.Outer, buffered, bytesHashed)
}
