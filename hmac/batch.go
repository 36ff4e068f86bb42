package hmac

import (
	"strconv"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
	"github.com/hashcore/hashcore/internal/wipe"
)

// AppendBatch appends to dst the MAC of each msgs[i] under keys[i], computing
// several at once. A key may repeat, and a message may overlap its own MAC.
//
// It panics before it writes anything if the slices differ in length, if a key is
// nil, zero or wiped, if the keys are of different hashes, or if a message
// overlaps the MAC of another message.
func AppendBatch(dst []byte, keys []*Key, msgs [][]byte) []byte {
	batch.SameLength("hmac", "keys", len(keys), "msgs", len(msgs))
	switch len(keys) {
	case 0:
		return dst
	case 1:
		return keys[0].Append(dst, msgs[0])
	}
	if len(keys) <= batch.MaxKeys {
		return appendGroup(dst, keys, msgs)
	}
	// Every key and message must be checked before the first group is written.
	all, _ := batch.Reserve("hmac", dst, commonAlgorithm(keys).Size(), msgs)
	dst = all[:len(dst)]
	for first := 0; first < len(keys); first += batch.MaxKeys {
		end := min(len(keys), first+batch.MaxKeys)
		dst = appendGroup(dst, keys[first:end], msgs[first:end])
	}
	return dst
}

// VerifyBatch sets ok[i] to keys[i].Verify(tags[i], msgs[i]), computing several
// at once, and reports whether all the tags are right. For an empty batch it
// returns true. Its time does not depend on the tags' bytes, or on which are right.
//
// It panics before it writes anything if the slices differ in length, if a key is
// nil, zero or wiped, or if the keys are of different hashes.
func VerifyBatch(ok []bool, keys []*Key, tags, msgs [][]byte) bool {
	batch.SameLength("hmac", "ok", len(ok), "msgs", len(msgs))
	batch.SameLength("hmac", "keys", len(keys), "msgs", len(msgs))
	batch.SameLength("hmac", "tags", len(tags), "msgs", len(msgs))
	switch len(keys) {
	case 0:
		return true
	case 1:
		ok[0] = keys[0].Verify(tags[0], msgs[0])
		return ok[0]
	}
	a := commonAlgorithm(keys)
	switch {
	case len(keys) <= batch.MaxKeys && !batch.MACsTakeLanes(a, msgs):
		return verifyInLoop(ok, keys, tags, msgs)
	case len(keys)*a.Size() <= smallBuffer:
		return verifyGroups(ok, keys, tags, msgs, make([]byte, 0, smallBuffer))
	}
	return verifyGroups(ok, keys, tags, msgs, make([]byte, 0, batch.MaxKeys*len(kernel.State{})))
}

// verifyInLoop is [VerifyBatch] for checked arguments, without lanes.
func verifyInLoop(ok []bool, keys []*Key, tags, msgs [][]byte) bool {
	wipe.Reserve() // A later message may need more stack, while buffer holds a tag.
	var buffer kernel.State
	all := 1
	for i, k := range keys {
		key := *k.prepared
		mac := buffer[:key.Alg.Size()]
		key.SumAndClear(mac, msgs[i])
		key.CheckNotWiped()
		same := compareTag(tags[i], mac)
		ok[i], all = same == 1, all&same
	}
	clear(buffer[:]) // It holds the right tag for a message that may be forged.
	return all == 1
}

// Go clears an array before its use, so a small batch takes smaller arrays.
const (
	smallGroup  = 8   // keys
	smallBuffer = 768 // bytes of MACs
)

// verifyGroups is [VerifyBatch] for checked arguments. buffer has room for the
// MACs of all the messages, or of MaxKeys messages if there are more.
func verifyGroups(ok []bool, keys []*Key, tags, msgs [][]byte, buffer []byte) bool {
	all := 1
	for first := 0; first < len(keys); first += batch.MaxKeys {
		end := min(len(keys), first+batch.MaxKeys)
		macs, size := appendGroup(buffer, keys[first:end], msgs[first:end]), keys[0].Size()
		for i, tag := range tags[first:end] {
			same := compareTag(tag, macs[i*size:][:size])
			ok[first+i], all = same == 1, all&same
		}
		clear(macs) // These are the right tags for messages that may be forged.
	}
	return all == 1
}

// commonAlgorithm returns the algorithm of keys, which is not empty. It panics unless
// all the keys are usable and have that algorithm.
func commonAlgorithm(keys []*Key) kernel.Algorithm {
	a := keys[0].open().Alg
	for i, k := range keys {
		if other := k.open().Alg; other != a {
			panic(differentHashes(a, i, other))
		}
		preempt.Loop(i)
	}
	return a
}

// differentHashes returns the message for a batch whose first key is for the algorithm
// first, and whose key at index i is for other.
func differentHashes(first kernel.Algorithm, i int, other kernel.Algorithm) string {
	return "hashcore/hmac: keys of different hashes: keys[0] is for " + first.Hash().String() +
		" and keys[" + strconv.Itoa(i) + "] for " + other.Hash().String()
}

// appendGroup is [AppendBatch] for 1 to MaxKeys keys.
func appendGroup(dst []byte, keys []*Key, msgs [][]byte) []byte {
	var prepared []*digest.Key
	if len(keys) <= smallGroup {
		prepared = make([]*digest.Key, smallGroup)[:len(keys)]
	} else {
		prepared = make([]*digest.Key, batch.MaxKeys)[:len(keys)]
	}
	a := keys[0].open().Alg
	for i, k := range keys {
		if prepared[i] = k.open(); prepared[i].Alg != a {
			panic(differentHashes(a, i, prepared[i].Alg))
		}
	}
	dst = batch.AppendMACsOfKeys(dst, prepared, msgs)
	for _, k := range prepared {
		k.CheckNotWiped()
	}
	return dst
}
