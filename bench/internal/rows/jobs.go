package rows

import (
	"bytes"
	"fmt"
	"hash"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/sha256"
)

// jobRows returns the rows for the batch calls that take prefixes, parts, keys or readers.
func jobRows() []Row {
	const against = "`Sum256Batch` of as many blocks"
	f := sha256Family
	// onEachSize gives the baseline's messages extra bytes, so that they have as many blocks.
	onEachSize := func(sides sidesFunc, extra int) (cases []Case) {
		for _, msgs := range [][][]byte{equal(1024, 32), equal(1024, 64), equal(256, 1000), equal(64, 4<<10)} {
			loop, batch := sides(msgs)
			c := againstPlainBatch(equal(len(msgs), extra+len(msgs[0])), loop(1), batch)
			c.Name = fmt.Sprintf("%d x (%d + %d)", len(msgs), extra, len(msgs[0]))
			cases = append(cases, c)
		}
		return cases
	}
	job := func(sides sidesFunc, extra int) func(*Setup) []Case {
		return func(*Setup) []Case { return onEachSize(sides, extra) }
	}
	return []Row{
		{Name: "jobs/a prefix, worst of 1 to 127 bytes before 32 to 4,096", Against: against, Cases: func(*Setup) (cases []Case) {
			for _, length := range []int{1, 33, 64, 127} {
				cases = append(cases, onEachSize(f.withPrefix(length), length%sha256.BlockSize)...)
			}
			return cases
		}},
		{Name: "jobs/`AppendChunks`, worst of 32 to 4,096 bytes", Against: against, Cases: job(f.asChunks, 0)},
		{Name: "jobs/two parts, worst of 10 bytes and 32 to 4,096", Against: against, Cases: job(f.inTwoParts, len(gitHeader))},
		// One more block in each message of the baseline stands for HMAC's outer hash.
		{Name: "jobs/a key for each message, worst of 32 to 4,096 bytes", Against: against, Cases: job(f.withManyKeys, sha256.BlockSize)},
		{Name: "jobs/HMAC streams in `WriteBatch`, 64 x 4 KiB", Against: against, Cases: one(macStreamsJob)},
		{Name: "jobs/`AppendChunksAt`, 16 pieces of 4 MiB", Against: against, Cases: one(piecesJob)},
		{Name: "jobs/`pbkdf2.KeyBatch`, 32 passwords", Against: against, Cases: one(passwordsJob)},
	}
}

// againstPlainBatch returns a case that compares ours with a Sum256Batch call on base,
// which has the same number of blocks. That call hashes other bytes, so its side
// returns want, which is the right result as single calls compute it.
func againstPlainBatch(base [][]byte, want []byte, ours Side) Case {
	_, _, batch := sha256Family.sums(base)
	want, out := bytes.Clone(want), make([]byte, len(want))
	return onMessages(base, func(n int) []byte {
		batch(n)
		return append(out[:0], want...)
	}, ours)
}

// macStreamsJob writes, sums and resets each HMAC stream, since the baseline also
// hashes whole messages.
func macStreamsJob() Case {
	chunks, f := equal(64, 4<<10), sha256Family
	hs, out := make([]hash.Hash, len(chunks)), f.output(chunks)
	for i, key := range f.newKeys(len(hs)) {
		hs[i] = key.New()
	}
	loop, _ := f.withManyKeys(chunks)
	return againstPlainBatch(equal(len(chunks), len(chunks[0])+sha256.BlockSize), loop(1), harness.Repeat(out, func() {
		sha256.WriteBatch(hs, chunks)
		for i, h := range hs {
			h.Sum(out[:i*sha256.Size])
			h.Reset()
		}
	}))
}

func piecesJob() Case {
	pieces := equal(16, 4<<20)
	data, loop := joined(pieces), sha256Family.loopAfter(nil, pieces)
	return againstPlainBatch(pieces, loop(1), harness.Appending(func(dst []byte) []byte {
		return harness.Must(sha256.AppendChunksAt(dst, sha256.New(), bytes.NewReader(data), int64(len(data)), len(pieces[0])))
	}))
}

// passwordsJob derives many keys. Its baseline has two blocks for each iteration, in
// messages that stay in the cache.
func passwordsJob() Case {
	const count, iterations, blocks = 32, 1024, 32
	loop, batch := sha256Family.asSalts(iterations)(equal(count, 16))
	return againstPlainBatch(slices.Repeat(equal(count, blocks*sha256.BlockSize-9), 2*iterations/blocks), loop(1), batch)
}
