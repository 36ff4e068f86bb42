package suite

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	stdpbkdf2 "crypto/pbkdf2"
	stdsha256 "crypto/sha256"
	"fmt"
	"hash"
	"slices"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// A job is one row of the table: a call that does more than hash whole messages.
type job struct {
	name  string
	cases []Case
}

// jobs returns the rows for the batch calls that take prefixes, parts, keys or readers.
func jobs() []job {
	var prefixed, chunks, parts, keyed []Case
	for _, msgs := range [][][]byte{equal(1024, 32), equal(1024, 64), equal(256, 1000), equal(64, 4<<10)} {
		for _, n := range []int{1, 33, 64, 127} {
			prefixed = append(prefixed, prefixJob(n, msgs))
		}
		chunks, parts, keyed = append(chunks, chunksJob(msgs)), append(parts, partsJob(msgs)), append(keyed, keysJob(msgs))
	}
	return []job{
		{"a prefix, worst of 1 to 127 bytes before 32 to 4,096", prefixed},
		{"`AppendChunks`, worst of 32 to 4,096 bytes", chunks},
		{"two parts, worst of 10 bytes and 32 to 4,096", parts},
		{"a key for each message, worst of 32 to 4,096 bytes", keyed},
		{"HMAC streams in `WriteBatch`, 64 x 4 KiB", []Case{macStreamsJob(equal(64, 4<<10))}},
		{"`AppendChunksAt`, 16 pieces of 4 MiB", []Case{piecesJob(16, 4<<20)}},
		{"`pbkdf2.KeyBatch`, 32 passwords", []Case{passwordsJob(32)}},
	}
}

// againstPlainBatch returns a case that compares ours with a Sum256Batch call on base,
// which has the same number of blocks. That call hashes other bytes, so its side
// returns want, which is the right result as the standard library computes it.
func againstPlainBatch(name string, base [][]byte, want []byte, ours Side) Case {
	_, _, batch := hashingSides(crypto.SHA256, base)
	out := make([]byte, len(want))
	return Case{name, func(n int) []byte {
		batch(n)
		return append(out[:0], want...)
	}, ours, Work{Msgs: base}, perItem(base)}
}

// standardSums returns the digests of head followed by each message, using hashes from newHash.
func standardSums(newHash func(i int) hash.Hash, head []byte, msgs [][]byte) (sums []byte) {
	for i, msg := range msgs {
		h := newHash(i)
		h.Write(head)
		h.Write(msg)
		sums = h.Sum(sums)
	}
	return sums
}

func newUnkeyed(int) hash.Hash { return stdsha256.New() }

func prefixJob(length int, msgs [][]byte) Case {
	head, prefix, out := messages(length)[0], sha256.New(), make([]byte, len(msgs)*sha256.Size)
	prefix.Write(head)
	return againstPlainBatch(fmt.Sprint(length, " before ", shape(msgs)), equal(len(msgs), length%sha256.BlockSize+len(msgs[0])),
		standardSums(newUnkeyed, head, msgs), Repeat(out, func() { sha256.AppendBatch(out[:0], prefix, msgs) }))
}

func chunksJob(msgs [][]byte) Case {
	src, prefix, out := bytes.Join(msgs, nil), sha256.New(), make([]byte, len(msgs)*sha256.Size)
	return againstPlainBatch(shape(msgs), msgs, standardSums(newUnkeyed, nil, msgs),
		Repeat(out, func() { sha256.AppendChunks(out[:0], prefix, src, len(msgs[0])) }))
}

func partsJob(bodies [][]byte) Case {
	head, prefix, out := []byte("blob 1234\x00"), sha256.New(), make([]byte, len(bodies)*sha256.Size)
	heads := slices.Repeat([][]byte{head}, len(bodies))
	return againstPlainBatch(shape(bodies), equal(len(bodies), len(head)+len(bodies[0])), standardSums(newUnkeyed, head, bodies),
		Repeat(out, func() { sha256.AppendBatchParts(out[:0], prefix, heads, bodies) }))
}

// keysJob gives each message its own key. Its baseline has one more block in each
// message, which stands for HMAC's outer hash.
func keysJob(msgs [][]byte) Case {
	secrets, keys, out := equal(len(msgs), 32), make([]*hmac.Key, len(msgs)), make([]byte, len(msgs)*sha256.Size)
	for i := range keys {
		keys[i] = must(hmac.NewKey(crypto.SHA256, secrets[i]))
	}
	want := standardSums(func(i int) hash.Hash { return stdhmac.New(stdsha256.New, secrets[i]) }, nil, msgs)
	return againstPlainBatch(shape(msgs), equal(len(msgs), len(msgs[0])+sha256.BlockSize), want,
		Repeat(out, func() { hmac.AppendBatch(out[:0], keys, msgs) }))
}

// macStreamsJob writes, sums and resets each HMAC stream, since the baseline also
// hashes whole messages.
func macStreamsJob(chunks [][]byte) Case {
	secrets, hs, out := equal(len(chunks), 32), make([]hash.Hash, len(chunks)), make([]byte, len(chunks)*sha256.Size)
	for i := range hs {
		hs[i] = hmac.New(sha256.New, secrets[i])
	}
	want := standardSums(func(i int) hash.Hash { return stdhmac.New(stdsha256.New, secrets[i]) }, nil, chunks)
	return againstPlainBatch("", equal(len(chunks), len(chunks[0])+sha256.BlockSize), want, Repeat(out, func() {
		sha256.WriteBatch(hs, chunks)
		for i, h := range hs {
			h.Sum(out[:i*sha256.Size])
			h.Reset()
		}
	}))
}

func piecesJob(count, size int) Case {
	data, out := messages(count * size)[0], make([]byte, count*sha256.Size)
	pieces := slices.Collect(slices.Chunk(data, size))
	return againstPlainBatch("", pieces, standardSums(newUnkeyed, nil, pieces), Repeat(out, func() {
		must(sha256.AppendChunksAt(out[:0], sha256.New(), bytes.NewReader(data), int64(len(data)), size))
	}))
}

// passwordsJob derives count keys. Its baseline has two blocks for each iteration, in
// messages that stay in the cache.
func passwordsJob(count int) Case {
	const iter, blocks = 1024, 32
	salts, passwords, out := equal(count, 16), make([]string, count), make([]byte, count*sha256.Size)
	var want []byte
	for i := range passwords {
		passwords[i] = fmt.Sprint("password ", i)
		want = append(want, must(stdpbkdf2.Key(stdsha256.New, passwords[i], salts[i], iter, sha256.Size))...)
	}
	base := slices.Repeat(equal(count, blocks*sha256.BlockSize-9), 2*iter/blocks)
	return againstPlainBatch("", base, want, Repeat(out, func() {
		for i, key := range must(pbkdf2.KeyBatch(sha256.New, passwords, salts, iter, sha256.Size)) {
			copy(out[i*sha256.Size:], key)
		}
	}))
}
