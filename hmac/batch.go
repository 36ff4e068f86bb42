package hmac

import (
	"crypto/subtle"
	"strconv"

	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/preempt"
)

// AppendBatch appends to dst the MAC of each msgs[i] under keys[i], computing
// several at once. A key may repeat, and a message may overlap its own MAC.
//
// It panics before it writes anything if the slices differ in length, if a key is
// nil, zero or wiped, if the keys are of different hashes, or if a message
// overlaps another's MAC.
func AppendBatch(dst []byte, keys []*Key, msgs [][]byte) []byte {
	batch.SameLength("hmac", "keys", len(keys), "msgs", len(msgs))
	if len(keys) == 1 {
		return keys[0].Append(dst, msgs[0])
	}
	size := commonSize(keys)
	dst, out := batch.Reserve("hmac", dst, size, msgs)
	for i := 0; i < len(keys); i += batch.MaxKeys {
		end := min(len(keys), i+batch.MaxKeys)
		sumEach(out[i*size:end*size], keys[i:end], msgs[i:end])
	}
	return dst
}

// VerifyBatch sets ok[i] to keys[i].Verify(tags[i], msgs[i]), computing several
// at once, and reports whether all are true, as they are in an empty batch. Its
// time does not depend on what the tags hold, or on which are right.
//
// It panics before it writes anything if the slices differ in length, or on the
// keys that [AppendBatch] refuses.
func VerifyBatch(ok []bool, keys []*Key, tags, msgs [][]byte) bool {
	batch.SameLength("hmac", "ok", len(ok), "msgs", len(msgs))
	batch.SameLength("hmac", "keys", len(keys), "msgs", len(msgs))
	batch.SameLength("hmac", "tags", len(tags), "msgs", len(msgs))
	size := commonSize(keys)
	if len(keys) <= 4 { // less to clear
		return verifyEach(ok, keys, tags, msgs, size, make([]byte, 4*len(kernel.State{})))
	}
	return verifyEach(ok, keys, tags, msgs, size, make([]byte, batch.MaxKeys*len(kernel.State{})))
}

func verifyEach(ok []bool, keys []*Key, tags, msgs [][]byte, size int, room []byte) bool {
	all := 1
	for i := 0; i < len(keys); i += batch.MaxKeys {
		end := min(len(keys), i+batch.MaxKeys)
		sumEach(room[:(end-i)*size], keys[i:end], msgs[i:end])
		for k, tag := range tags[i:end] {
			same := subtle.ConstantTimeCompare(tag, room[k*size:][:size])
			ok[i+k], all = same == 1, all&same
		}
		clear(room[:(end-i)*size]) // these are the right tags for messages that may be forged
	}
	return all == 1
}

// commonSize checks the keys, and returns the length of their MACs.
func commonSize(keys []*Key) int {
	if len(keys) == 0 {
		return 0
	}
	a := keys[0].open().key.Alg
	for i, k := range keys {
		if other := k.open().key.Alg; other != a {
			panic("hashcore/hmac: keys of different hashes: keys[0] is for " + a.Hash().String() +
				" and keys[" + strconv.Itoa(i) + "] for " + other.Hash().String())
		}
		preempt.Loop(i)
	}
	return a.Size()
}

// sumEach writes the MAC of msgs[i] under keys[i] to its place in out. There are at
// most MaxKeys keys, and commonSize has checked them.
func sumEach(out []byte, keys []*Key, msgs [][]byte) {
	var prepared [batch.MaxKeys]*digest.Key
	for i, k := range keys {
		prepared[i] = &(*k.secret).key
	}
	batch.MACs(out, prepared[:len(keys)], msgs)
	for _, k := range keys {
		(*k.secret).checkLive()
	}
}
