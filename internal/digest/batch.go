package digest

import (
	"encoding"
	"hash"
	"reflect"
	"slices"

	"github.com/hashcore/hashcore/internal/kernel"
)

// SumBatch writes the digest of each message to its place in out.
func SumBatch(a kernel.Algorithm, out []byte, msgs [][]byte) {
	if uint64(len(out)) != uint64(len(msgs))*uint64(a.Size()) {
		panic(mismatch(packageName(a), "dst", len(out)/a.Size(), "msgs", len(msgs)))
	}
	if len(msgs) == 1 {
		kernel.Sum(a, out, msgs[0])
		return
	}
	checkOverlaps(packageName(a), out, a.Size(), msgs)
	sumAligned(a, out, nil, 0, msgs)
}

// AppendBatch appends the digest of prefix's input followed by each message.
// prefix must be ours and of a's family, or of the same type as one of standard.
func AppendBatch(a kernel.Algorithm, standard []hash.Hash, dst []byte, prefix hash.Hash, msgs [][]byte) []byte {
	d := own(prefix)
	if d == nil {
		d = new(Digest)
		if !adopt(d, standard, prefix) {
			d = nil
		}
	}
	if d == nil || d.alg.Family() != a.Family() {
		name := packageName(a)
		panic("hashcore/" + name + ": prefix is " + describe(prefix) + ", not a digest of this package or of crypto/" + name)
	}
	dst, out := Reserve(packageName(a), dst, d.Size(), msgs)
	SumAfter(out, d, msgs)
	return dst
}

// SumAfter writes to out the digest of prefix's input followed by each message.
func SumAfter(out []byte, prefix *Digest, msgs [][]byte) {
	switch size := prefix.Size(); {
	case len(prefix.held()) == 0:
		sumAligned(prefix.alg, out, &prefix.state, prefix.total, msgs)
	case worthLanes(prefix.alg, msgs, 0):
		sumInLanes(out, prefix, msgs, 0)
	default:
		for i, msg := range msgs {
			d := *prefix
			d.Write(msg)
			d.Sum(out[i*size:][:0])
		}
	}
}

// WriteBatch is hs[i].Write(chunks[i]) for every i. Digests of a's family share
// lanes. Any other hash ends such a run, since it might wrap one of them.
func WriteBatch(a kernel.Algorithm, hs []hash.Hash, chunks [][]byte) {
	if len(hs) != len(chunks) {
		panic(mismatch(packageName(a), "hs", len(hs), "chunks", len(chunks)))
	}
	for i := 0; i < len(hs); i += checkStride {
		checkNotNil(a, hs, i)
	}
	for len(hs) > 0 {
		n := min(len(hs), checkStride)
		if worthLanes(a, chunks[:n], shortestChunk(a)) {
			writeRuns(a, hs[:n], chunks[:n])
		} else {
			writeEach(hs[:n], chunks)
		}
		hs, chunks = hs[n:], chunks[n:]
	}
}

func writeRuns(a kernel.Algorithm, hs []hash.Hash, chunks [][]byte) {
	for len(hs) > 0 {
		n := max(1, leadingRun(a.Family(), hs))
		if worthLanes(a, chunks[:n], shortestChunk(a)) { // never for one alone
			writeInLanes(a, hs[:n], chunks[:n])
		} else {
			writeEach(hs[:n], chunks)
		}
		hs, chunks = hs[n:], chunks[n:]
	}
}

func writeEach(hs []hash.Hash, chunks [][]byte) {
	for i, h := range hs {
		h.Write(chunks[i])
	}
}

func leadingRun(f kernel.Family, hs []hash.Hash) (n int) {
	for _, h := range hs {
		if d := own(h); d == nil || d.alg.Family() != f {
			break
		}
		n++
	}
	return n
}

// adopt makes d a copy of h, if that has the type of one of standard. Nothing
// less will do: a wrapper may marshal the same and sum otherwise.
func adopt(d *Digest, standard []hash.Hash, h hash.Hash) bool {
	t := reflect.TypeOf(h)
	if !slices.ContainsFunc(standard, func(s hash.Hash) bool { return reflect.TypeOf(s) == t }) {
		return false
	}
	marshaler, ok := borrow(h).(encoding.BinaryMarshaler)
	if !ok {
		return false
	}
	state, err := marshaler.MarshalBinary()
	if err != nil {
		return false
	}
	for _, d.alg = range kernel.Algorithms {
		if magic := d.alg.Magic(); string(state[:len(magic)]) == magic {
			return d.UnmarshalBinary(state) == nil
		}
	}
	return false
}
