package batch

import (
	"hash"
	"math"
	"reflect"
	"strconv"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
)

// A batch call checks its arguments before it writes anything. In this file, pkg is
// the name of the public package that a panic's message begins with.

// SameLength panics unless the slices named x and y have the same length.
func SameLength(pkg, x string, lenX int, y string, lenY int) {
	if lenX != lenY {
		refuseLengths(pkg, x, lenX, y, lenY)
	}
}

func refuseLengths(pkg, x string, lenX int, y string, lenY int) {
	refuse(pkg, x+" and "+y+" have different lengths, "+strconv.Itoa(lenX)+" and "+strconv.Itoa(lenY))
}

func refuse(pkg, cause string) { panic("hashcore/" + pkg + ": " + cause) }

// Reserve extends dst by size bytes for each message, and returns it and the added
// bytes. It panics if a message overlaps the bytes of another message's result.
func Reserve(pkg string, dst []byte, size int, msgs [][]byte) (all, out []byte) {
	all, out = extend(pkg, dst, len(msgs), size)
	inspect(pkg, out, size, msgs)
	return all, out
}

// extend returns dst with room for count more results of size bytes, and that room.
func extend(pkg string, dst []byte, count, size int) (all, out []byte) {
	if n := uint64(count) * uint64(size); n <= uint64(cap(dst)-len(dst)) {
		return dst[:len(dst)+int(n)], dst[len(dst):][:n]
	}
	if uint64(count)*uint64(size) > uint64(math.MaxInt-len(dst)) {
		refuse(pkg, "too many messages: their digests do not fit in a slice")
	}
	return digest.Extend(dst, count*size)
}

// inspect panics if a message overlaps any of out except the size bytes of its own
// result. In the same loop it sums up the lengths of the messages.
func inspect(pkg string, out []byte, size int, msgs [][]byte) (l lengths) {
	if len(msgs) == 0 {
		return l
	}
	previous := len(msgs[0])
	shortest, longest := previous, previous
	for i, msg := range msgs {
		if digest.Overlaps(out, msg) {
			checkOverlap(pkg, out, size, msg, i)
		}
		if l.total += uint64(len(msg)); len(msg) != previous {
			previous, shortest, longest = len(msg), min(shortest, len(msg)), max(longest, len(msg))
			l.changes++
		}
		preempt.Loop(i)
	}
	l.shortest, l.longest = uint64(shortest), uint64(longest)
	return l
}

// checkOverlap panics unless msg, which overlaps out, does so only within result i.
func checkOverlap(pkg string, out []byte, size int, msg []byte, i int) {
	if digest.Overlaps(out[:i*size], msg) || digest.Overlaps(out[(i+1)*size:], msg) {
		refuse(pkg, "message "+strconv.Itoa(i)+" overlaps the output of another message")
	}
}

func checkChunkSize(pkg string, size int) {
	if size < 1 {
		refuse(pkg, "the chunk size is "+strconv.Itoa(size)+", not at least 1")
	}
}

// ownPrefix returns prefix as a Digest if it is one of our digests of the family, and
// otherwise nil.
func ownPrefix(family kernel.Family, prefix hash.Hash) *digest.Digest {
	if d := digest.Own(prefix); d != nil && digest.AlgorithmOf(d).Family() == family {
		return d
	}
	return nil
}

// convertPrefix stores in d a copy of prefix, a standard digest of the family, and
// returns d. It panics if prefix is any other hash.
func convertPrefix(d *digest.Digest, family kernel.Family, prefix hash.Hash) *digest.Digest {
	var ok bool
	if *d, ok = digest.FromStandard(prefix); !ok || digest.AlgorithmOf(d).Family() != family {
		pkg := family.Untruncated().Package()
		refuse(pkg, "prefix is "+describe(prefix)+", not a digest of this package or of crypto/"+pkg)
	}
	return d
}

// describe names h in a panic's message.
func describe(h hash.Hash) string {
	if d := digest.Own(h); d != nil {
		return digest.AlgorithmOf(d).Hash().String()
	}
	if h == nil {
		return "nil"
	}
	return reflect.TypeOf(h).String()
}
