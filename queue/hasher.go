package queue

import (
	"bytes"
	"hash"
	"io"
	"unsafe"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
)

// A hasher is the part of a Queue that depends on the kind of hash.
type hasher struct {
	newHash func() hash.Hash

	sumSize, sumsPerAllocation int
	sums                       []byte // room for the next few digests

	// batch is the result of [hasher.lanes]. It is an unsafe.Pointer only because loggers
	// that use reflection follow every other kind of pointer, and would print an HMAC's key.
	batch     unsafe.Pointer
	laneCount int
	// buffered is what is left of the hash's prefix after its whole blocks. The lanes get
	// it in front of each message.
	buffered []byte

	zeroKey digest.Key // what [hasher.discard] puts in place of a key
}

// lanes returns the batch that hashes the messages, or nil if the hash gains nothing from
// lanes. Each message is then hashed during the call that adds it.
func (h *hasher) lanes() *batch.Incremental { return (*batch.Incremental)(h.batch) }

// init checks newHash, and prepares lanes for its hashes if they gain from them.
func (h *hasher) init(newHash func() hash.Hash) {
	pair, fault := digest.CheckFactory(newHash)
	if fault != "" {
		panic("hashcore/queue: newHash " + fault)
	}
	h.discard(pair[0])
	h.newHash, h.sumSize = newHash, pair[1].Size()
	if keepsHash := h.useLanes(pair[1]); !keepsHash {
		h.discard(pair[1])
	}
}

// useLanes prepares lanes that start from the state of first, unless that kind of hash gains
// nothing from lanes. It reports whether the lanes keep a pointer to that state.
func (h *hasher) useLanes(first hash.Hash) (keepsHash bool) {
	prefix := digest.Of(first)
	if prefix == nil {
		if d, ok := digest.Substitute(first); ok {
			prefix = &d
		}
	}
	if prefix == nil || !batch.LanesRepayCopy(digest.AlgorithmOf(prefix)) {
		return false
	}
	var key *digest.Key
	if mac, ok := digest.HMACOf(first); ok {
		key = digest.KeyOf(mac)
	}
	_, _, buffered := digest.Progress(prefix)
	h.buffered, h.laneCount = bytes.Clone(buffered), digest.AlgorithmOf(prefix).Lanes()
	lanes, keepsHash := batch.NewIncremental(prefix, key)
	h.batch = unsafe.Pointer(lanes)
	return keepsHash
}

// discard overwrites the state of used if it is one of our HMACs. That state comes from the
// key, and the caller, who never sees the hash, could not clear it.
func (h *hasher) discard(used hash.Hash) {
	if mac, ok := digest.HMACOf(used); ok {
		h.zeroKey = digest.Key{Alg: digest.KeyOf(mac).Alg}
		digest.StartHMAC(mac, &h.zeroKey)
		h.zeroKey.Wipe() // If newHash has kept the hash, its Sum must panic and not give a MAC under zeros.
	}
}

// newSum returns room for one digest. One allocation serves several digests, but only a
// few, since a caller who keeps one of them keeps the memory of all.
func (h *hasher) newSum() []byte {
	if len(h.sums) < h.sumSize {
		h.sumsPerAllocation = min(2*h.sumsPerAllocation+1, 32)
		h.sums = make([]byte, h.sumsPerAllocation*h.sumSize)
	}
	sum := h.sums[:h.sumSize:h.sumSize]
	h.sums = h.sums[h.sumSize:]
	return sum
}

// hashAlone returns the digest and the length of a message, without lanes. The message is
// start followed by all that rest gives, if rest is not nil. rest is read into buf, which
// may overlap start.
func (h *hasher) hashAlone(start []byte, rest io.Reader, buf []byte) (sum []byte, size int64, err error) {
	one := h.newHash()
	defer h.discard(one)
	for piece, ended := start, rest == nil; ; {
		if _, err := one.Write(piece); err != nil {
			return nil, 0, err
		}
		if size += int64(len(piece)); ended {
			return one.Sum(h.newSum()[:0]), size, nil
		}
		n, err := batch.Fill(rest, buf)
		if piece, ended = buf[:n], err == io.EOF; err != nil && !ended {
			return nil, 0, err
		}
	}
}
