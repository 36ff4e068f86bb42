package main

import (
	"crypto"
	"fmt"
	"hash"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// loopRows returns a row for each batch call, whose baseline is a loop of single calls.
func loopRows() (rows []row) {
	isChunks := func(s shape) bool { return s.isUniform() && s.lengths[0] > 0 }
	uniformOf := func(lengths ...int) func(shape) bool {
		return func(s shape) bool { return s.isUniform() && slices.Contains(lengths, s.lengths[0]) }
	}
	for _, f := range families {
		rows = append(rows,
			row{f.pkg + "." + f.sumBatchName, nil, f.sums},
			row{f.pkg + ".AppendBatch", nil, f.withPrefix},
			row{f.pkg + ".AppendBatchParts", nil, f.inTwoParts},
			row{f.pkg + ".AppendChunks", isChunks, f.asChunks},
			row{f.pkg + ".WriteBatch", nil, f.toStreams})
		if f.hash == crypto.SHA256 {
			rows = append(rows, row{"sha256.SumPairs", uniformOf(64), f.asPairs})
		}
		rows = append(rows,
			row{"hmac.Key.AppendBatch, " + f.pkg, nil, f.withOneKey},
			row{"hmac.AppendBatch, " + f.pkg, nil, f.withManyKeys},
			row{"hmac.VerifyBatch, " + f.pkg, nil, f.verifying},
			row{"pbkdf2.KeyBatch, " + f.pkg, uniformOf(32, 200), f.asSalts})
	}
	return rows
}

// output returns room for a digest of each message.
func (f family) output(msgs [][]byte) []byte { return make([]byte, len(msgs)*f.hash.Size()) }

// loopAfter returns a loop that hashes head followed by each message.
func (f family) loopAfter(head []byte, msgs [][]byte) suite.Side {
	h, out := f.newHash(), f.output(msgs)
	return suite.Repeat(out, func() {
		sums := out[:0]
		for _, msg := range msgs {
			h.Reset()
			h.Write(head)
			h.Write(msg)
			sums = h.Sum(sums)
		}
	})
}

// withPrefix puts one byte before each message, as RFC 6962 does.
func (f family) withPrefix(msgs [][]byte) (loop, batch suite.Side) {
	head, prefix, out := []byte{0}, f.newHash(), f.output(msgs)
	prefix.Write(head)
	return f.loopAfter(head, msgs), suite.Repeat(out, func() { f.appendBatch(out[:0], prefix, msgs) })
}

// inTwoParts puts a header before each message, as git does.
func (f family) inTwoParts(msgs [][]byte) (loop, batch suite.Side) {
	head, empty, out := []byte("blob 1234\x00"), f.newHash(), f.output(msgs)
	parts := [][][]byte{slices.Repeat([][]byte{head}, len(msgs)), msgs}
	return f.loopAfter(head, msgs), suite.Repeat(out, func() { f.appendParts(out[:0], empty, parts...) })
}

// joined returns the one slice that messages of equal length were cut from.
func joined(msgs [][]byte) []byte { return msgs[0][:len(msgs)*len(msgs[0])] }

func (f family) asChunks(msgs [][]byte) (loop, batch suite.Side) {
	src, size, empty, out := joined(msgs), len(msgs[0]), f.newHash(), f.output(msgs)
	loop, _ = f.sums(msgs)
	return loop, suite.Repeat(out, func() { f.appendChunks(out[:0], empty, src, size) })
}

func (f family) asPairs(msgs [][]byte) (loop, batch suite.Side) {
	src, out := joined(msgs), f.output(msgs)
	loop, _ = f.sums(msgs)
	return loop, suite.Repeat(out, func() { check(sha256.SumPairs(out, src)) })
}

// toStreams writes each chunk to a hash of its own.
func (f family) toStreams(chunks [][]byte) (loop, batch suite.Side) {
	side := func(write func(hs []hash.Hash, chunks [][]byte)) suite.Side {
		hs, out := make([]hash.Hash, len(chunks)), f.output(chunks)
		for i := range hs {
			hs[i] = f.newHash()
		}
		return func(n int) []byte {
			for _, h := range hs {
				h.Reset()
			}
			for range n {
				write(hs, chunks)
			}
			// Finishing every stream would take longer than the writes of tiny chunks.
			return hs[len(hs)/2].Sum(out[:0])
		}
	}
	return side(writeEach), side(f.writeBatch)
}

func writeEach(hs []hash.Hash, chunks [][]byte) {
	for i, h := range hs {
		h.Write(chunks[i])
	}
}

// newKeys returns n different HMAC keys.
func (f family) newKeys(n int) []*hmac.Key {
	keys := make([]*hmac.Key, n)
	for i := range keys {
		var err error
		keys[i], err = hmac.NewKey(f.hash, data[i:i+32])
		check(err)
	}
	return keys
}

func (f family) withOneKey(msgs [][]byte) (loop, batch suite.Side) {
	key, out := f.newKeys(1)[0], f.output(msgs)
	return suite.Repeat(out, func() {
		macs := out[:0]
		for _, msg := range msgs {
			macs = key.Append(macs, msg)
		}
	}), suite.Repeat(out, func() { key.AppendBatch(out[:0], msgs) })
}

func (f family) withManyKeys(msgs [][]byte) (loop, batch suite.Side) {
	keys, out := f.newKeys(len(msgs)), f.output(msgs)
	return suite.Repeat(out, func() {
		macs := out[:0]
		for i, msg := range msgs {
			macs = keys[i].Append(macs, msg)
		}
	}), suite.Repeat(out, func() { hmac.AppendBatch(out[:0], keys, msgs) })
}

// verifying checks the right tag for each message. Each side's result says whether all passed.
func (f family) verifying(msgs [][]byte) (loop, batch suite.Side) {
	keys, ok := f.newKeys(len(msgs)), make([]bool, len(msgs))
	tags := slices.Collect(slices.Chunk(hmac.AppendBatch(nil, keys, msgs), f.hash.Size()))
	side := func(verify func()) suite.Side {
		return func(n int) []byte {
			clear(ok)
			for range n {
				verify()
			}
			if slices.Contains(ok, false) {
				return nil
			}
			return []byte("all passed")
		}
	}
	return side(func() {
		for i, msg := range msgs {
			ok[i] = keys[i].Verify(tags[i], msg)
		}
	}), side(func() { hmac.VerifyBatch(ok, keys, tags, msgs) })
}

// asSalts derives a key for each salt. It uses few iterations, so that the cost of
// starting a batch shows.
func (f family) asSalts(salts [][]byte) (loop, batch suite.Side) {
	const iterations = 32
	size, passwords, out := f.hash.Size(), make([]string, len(salts)), f.output(salts)
	for i := range passwords {
		passwords[i] = fmt.Sprint("password ", i)
	}
	return suite.Repeat(out, func() {
			for i, salt := range salts {
				key, err := pbkdf2.Key(f.newHash, passwords[i], salt, iterations, size)
				check(err)
				copy(out[i*size:], key)
			}
		}), suite.Repeat(out, func() {
			keys, err := pbkdf2.KeyBatch(f.newHash, passwords, salts, iterations, size)
			check(err)
			for i, key := range keys {
				copy(out[i*size:], key)
			}
		})
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
