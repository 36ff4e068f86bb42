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
		panic(differentLengths(pkg, x, lenX, y, lenY))
	}
}

// misuse and differentLengths return the message for a panic. The callers panic
// themselves, so that the compiler knows that it need not save their registers.

func misuse(pkg, cause string) string { return "hashcore/" + pkg + ": " + cause }

func differentLengths(pkg, x string, lenX int, y string, lenY int) string {
	return misuse(pkg, x+" and "+y+" have different lengths, "+strconv.Itoa(lenX)+" and "+strconv.Itoa(lenY))
}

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
		panic(misuse(pkg, "too many messages: their digests do not fit in a slice"))
	}
	return digest.Extend(dst, count*size)
}

// inspect panics if a message overlaps any of out except the size bytes of its own
// result. It returns a summary of the messages' lengths.
func inspect(pkg string, out []byte, size int, msgs [][]byte) lengths {
	if len(msgs) <= preempt.Interval {
		if l, overlaps := scan(out, msgs); !overlaps {
			return l
		}
	}
	var all lengths
	for first := 0; first < len(msgs); first += preempt.Interval {
		some := msgs[first:min(len(msgs), first+preempt.Interval)]
		l, overlaps := scan(out, some)
		for k := 0; overlaps && k < len(some); k++ {
			if i := first + k; digest.Overlaps(out[:i*size], msgs[i]) || digest.Overlaps(out[(i+1)*size:], msgs[i]) {
				panic(misuse(pkg, "message "+strconv.Itoa(i)+" overlaps the output of another message"))
			}
		}
		if first > 0 {
			l = lengths{min(all.shortest, l.shortest), max(all.longest, l.longest), all.total + l.total, all.changes + l.changes + 1}
		}
		all = l
		preempt.Point()
	}
	return all
}

// scan sums up the lengths of msgs, and reports whether any of them overlaps out. It
// makes no call, so that its variables stay in registers.
func scan(out []byte, msgs [][]byte) (l lengths, overlaps bool) {
	if len(msgs) == 0 {
		return l, false
	}
	previous := len(msgs[0])
	shortest, longest := previous, previous
	equal := equalAndOutside(out, msgs) // In most batches, that is all of them.
	l.total = uint64(equal) * uint64(previous)
	for _, msg := range msgs[equal:] {
		if digest.Overlaps(out, msg) {
			overlaps = true
		}
		if l.total += uint64(len(msg)); len(msg) != previous {
			previous, shortest, longest = len(msg), min(shortest, len(msg)), max(longest, len(msg))
			l.changes++
		}
	}
	l.shortest, l.longest = uint64(shortest), uint64(longest)
	return l, overlaps
}

// equalAndOutside counts the messages at the front of msgs that are as long as the first and
// do not overlap out. It may stop early if they or out are empty. Its test is that of
// [digest.Overlaps], but with the sums outside the loop, where the compiler would not move them.
func equalAndOutside(out []byte, msgs [][]byte) int {
	length := len(msgs[0])
	lastByte, span := length-1, uintptr(len(out)+length-1)
	for i, msg := range msgs {
		if len(msg) != length || uintptr(digest.Offset(out, msg)+lastByte) < span {
			return i
		}
	}
	return len(msgs)
}

func checkChunkSize(pkg string, size int) {
	if size < 1 {
		panic(misuse(pkg, "the chunk size is "+strconv.Itoa(size)+", not at least 1"))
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
		panic(misuse(pkg, "prefix is "+describe(prefix)+", not a digest of this package or of crypto/"+pkg))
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
