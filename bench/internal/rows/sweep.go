package rows

import (
	"fmt"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// sweepRows returns the rows that look for inputs on which a batch call loses to the loop
// of hashcore's single calls that a user would otherwise write.
func sweepRows() (rows []Row) {
	add := func(name string, accepts func(shape) bool, sides sidesFunc) {
		rows = append(rows, sweep(name, "a loop of our single calls", accepts, sides)...)
	}
	always := func(shape) bool { return true }
	for _, f := range Families {
		name := ", " + f.Hash.String()
		add("batch of sums"+name, always, f.loopAndBatch)
		add("`AppendBatch`"+name, always, f.withPrefix(1))
		add("`AppendBatchParts`"+name, always, f.inTwoParts)
		add("`AppendChunks`"+name, uniformBetween(1, maxLength), f.asChunks)
		add("`WriteBatch`"+name, always, f.toStreams)
		add("`Key.AppendBatch`"+name, always, f.withOneKey)
		add("`hmac.AppendBatch`"+name, always, f.withManyKeys)
		add("`hmac.VerifyBatch`"+name, always, f.verifying)
		add("`pbkdf2.KeyBatch`"+name, func(s shape) bool { return uniformBetween(32, 32)(s) || uniformBetween(200, 200)(s) }, f.asSalts(32))
	}
	add("`SumPairs`", uniformBetween(64, 64), sha256Family.asPairs)
	return append(rows, placementRows()...)
}

func (f Family) loopAndBatch(msgs [][]byte) (loop, batch Side) {
	_, loop, batch = f.sums(msgs)
	return loop, batch
}

// loopAfter returns a loop that hashes head followed by each message.
func (f Family) loopAfter(head []byte, msgs [][]byte) Side {
	h, out := f.newHash(), f.output(msgs)
	return harness.Repeat(out, func() {
		sums := out[:0]
		for _, msg := range msgs {
			h.Reset()
			h.Write(head)
			h.Write(msg)
			sums = h.Sum(sums)
		}
	})
}

// withPrefix puts the same bytes before each message. RFC 6962 puts one.
func (f Family) withPrefix(length int) sidesFunc {
	return func(msgs [][]byte) (loop, batch Side) {
		head, prefix, out := sweepData[:length], f.newHash(), f.output(msgs)
		prefix.Write(head)
		return f.loopAfter(head, msgs), harness.Repeat(out, func() { f.appendBatch(out[:0], prefix, msgs) })
	}
}

// gitHeader is what git puts before an object.
var gitHeader = []byte("blob 1234\x00")

func (f Family) inTwoParts(msgs [][]byte) (loop, batch Side) {
	parts, empty, out := [][][]byte{slices.Repeat([][]byte{gitHeader}, len(msgs)), msgs}, f.newHash(), f.output(msgs)
	return f.loopAfter(gitHeader, msgs), harness.Repeat(out, func() { f.appendParts(out[:0], empty, parts...) })
}

// joined returns the one slice that messages of equal length were cut from.
func joined(msgs [][]byte) []byte { return msgs[0][:len(msgs)*len(msgs[0])] }

func (f Family) asChunks(msgs [][]byte) (loop, batch Side) {
	src, size, empty, out := joined(msgs), len(msgs[0]), f.newHash(), f.output(msgs)
	_, loop, _ = f.sums(msgs)
	return loop, harness.Repeat(out, func() { f.appendChunks(out[:0], empty, src, size) })
}

func (f Family) asPairs(msgs [][]byte) (loop, batch Side) {
	src, out := joined(msgs), f.output(msgs)
	_, loop, _ = f.sums(msgs)
	return loop, harness.Repeat(out, func() { harness.Check(sha256.SumPairs(out, src)) })
}

// toStreams writes each chunk to a hash of its own.
func (f Family) toStreams(chunks [][]byte) (loop, batch Side) {
	return writing(f.newHash, writeEach, chunks), writing(f.newHash, f.writeBatch, chunks)
}

// newKeys returns n different HMAC keys.
func (f Family) newKeys(n int) []*hmac.Key {
	keys := make([]*hmac.Key, n)
	for i := range keys {
		keys[i] = harness.Must(hmac.NewKey(f.Hash, sweepData[i:][:32]))
	}
	return keys
}

func (f Family) withOneKey(msgs [][]byte) (loop, batch Side) {
	key, out := f.newKeys(1)[0], f.output(msgs)
	return harness.Repeat(out, func() {
		macs := out[:0]
		for _, msg := range msgs {
			macs = key.Append(macs, msg)
		}
	}), harness.Repeat(out, func() { key.AppendBatch(out[:0], msgs) })
}

func (f Family) withManyKeys(msgs [][]byte) (loop, batch Side) {
	keys, out := f.newKeys(len(msgs)), f.output(msgs)
	return harness.Repeat(out, func() {
		macs := out[:0]
		for i, msg := range msgs {
			macs = keys[i].Append(macs, msg)
		}
	}), harness.Repeat(out, func() { hmac.AppendBatch(out[:0], keys, msgs) })
}

// verifying checks the right tag for each message. Each side's result says whether all passed.
func (f Family) verifying(msgs [][]byte) (loop, batch Side) {
	keys, ok := f.newKeys(len(msgs)), make([]bool, len(msgs))
	tags := split(hmac.AppendBatch(nil, keys, msgs), f.Hash.Size())
	side := func(verify func()) Side {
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

// asSalts derives a key for each salt. With few iterations, the cost of starting a batch shows.
func (f Family) asSalts(iterations int) sidesFunc {
	return func(salts [][]byte) (loop, batch Side) {
		size, passwords, out := f.Hash.Size(), make([]string, len(salts)), f.output(salts)
		for i := range passwords {
			passwords[i] = fmt.Sprint("password ", i)
		}
		loop = harness.Repeat(out, func() {
			for i, salt := range salts {
				copy(out[i*size:], harness.Must(pbkdf2.Key(f.newHash, passwords[i], salt, iterations, size)))
			}
		})
		return loop, harness.Repeat(out, func() {
			for i, key := range harness.Must(pbkdf2.KeyBatch(f.newHash, passwords, salts, iterations, size)) {
				copy(out[i*size:], key)
			}
		})
	}
}
