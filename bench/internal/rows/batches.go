package rows

import (
	"bytes"
	stdsha256 "crypto/sha256"
	"hash"
	"math/rand/v2"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/sha256"
)

// batchRows returns the rows that compare a batch of whole messages with a loop.
func batchRows() []Row {
	batch := func(f Family, count, length int) func(*Setup) []Case {
		return one(func() Case { return f.batch(equal(count, length)) })
	}
	rows := []Row{
		{Name: "batch/SHA-1, 64 x 4 KiB", Cases: batch(sha1Family, 64, 4<<10)},
		{Name: "batch/SHA-256, 64 x 4 KiB", Cases: batch(sha256Family, 64, 4<<10)},
		{Name: "batch/SHA-512, 64 x 4 KiB", Cases: batch(sha512Family, 64, 4<<10)},
		{Name: "batch/SHA-1, 64 x 4 KiB, no SHA-NI", Cases: batch(sha1Family, 64, 4<<10), Env: noSHANI},
		{Name: "batch/SHA-256, 64 x 4 KiB, no SHA-NI", Cases: batch(sha256Family, 64, 4<<10), Env: noSHANI},
		{Name: "batch/`WriteBatch`, 64 x 4 KiB", Cases: one(streams)},
		{Name: "batch/SHA-1, 256 x 64 bytes", Cases: batch(sha1Family, 256, 64)},
		{Name: "batch/SHA-256, 256 x 64 bytes", Cases: batch(sha256Family, 256, 64)},
		{Name: "batch/SHA-512, 256 x 64 bytes", Cases: batch(sha512Family, 256, 64)},
		{Name: "batch/SHA-256, 1 x 4 KiB", Cases: batch(sha256Family, 1, 4<<10)},
		{Name: "batch/SHA-256, 2 x 4 KiB", Cases: batch(sha256Family, 2, 4<<10)},
		{Name: "batch/SHA-256, 640 x 4 KiB", Cases: batch(sha256Family, 640, 4<<10)},
		{Name: "batch/SHA-256, 64 x 40 KiB", Cases: batch(sha256Family, 64, 40<<10)},
		{Name: "batch/SHA-256, 256 lengths from 0 to 3,000", Cases: one(mixedLengths)},
		{Name: "batch/SHA-256, 256 KiB among 63 x 64 bytes", Cases: one(func() Case {
			return sha256Family.batch(slices.Insert(equal(63, 64), 31, randomBytes(256<<10)))
		})},
		{Name: "batch/HMAC-SHA-256, 256 x 64 bytes", Cases: one(func() Case { return preparedMAC(equal(256, 64)) })},
		{Name: "batch/`SumPairs`, 1,024 pairs", Cases: one(pairs)},
		{Name: "plan/worst choice of a kernel with one feature off", Against: "the best kernel left", Cases: featureOff},
	}
	for _, f := range Families {
		rows = append(rows, Row{Name: "counts/" + f.Hash.String() + ", worst of 2 to 40 messages of 1 or 4 KiB", Cases: f.anyCount, AgainstPeers: true})
		for stride, order := range []string{"end to end", "scattered"} {
			rows = append(rows, Row{Name: "uncached/" + f.Hash.String() + ", " + order + ", worst of 256 x 600 to 4,096 bytes",
				Against: "the same in the cache", Cases: func(*Setup) []Case { return f.uncached(stride * 101) }, Heavy: true})
		}
	}
	return rows
}

func mixedLengths() Case {
	random, lengths := rand.New(rand.NewPCG(1, 2)), make([]int, 256)
	for i := range lengths {
		lengths[i] = random.IntN(3001)
	}
	return sha256Family.batch(messages(lengths...))
}

// anyCount returns batches of 2 to 40 long messages.
func (f Family) anyCount(*Setup) (cases []Case) {
	for _, size := range []int{1 << 10, 4 << 10} {
		for _, count := range []int{2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 24, 32, 40} {
			cases = append(cases, f.batch(equal(count, size)))
		}
	}
	return cases
}

// uncached returns batches of messages from more memory than a cache holds. That memory has
// many copies of one batch, so that both sides give the same digests. From one message to the
// next, a batch moves on by stride copies.
func (f Family) uncached(stride int) (cases []Case) {
	for _, length := range []int{600, 1500, 4096} {
		msgs, size, turn := equal(256, length), 256*length, 0
		copies := split(bytes.Repeat(joined(msgs), 400<<20/size), size)
		_, _, batch := f.sums(msgs)
		from := func(copies [][]byte) Side {
			return func(n int) (sums []byte) {
				for range n {
					for i := range msgs {
						msgs[i] = copies[(turn+i*stride)%len(copies)][i*length:][:length]
					}
					sums, turn = batch(1), turn+1
				}
				return sums
			}
		}
		cases = append(cases, onMessages(msgs, from(copies[:1]), from(copies)))
	}
	return cases
}

// pairs returns the case for SumPairs.
func pairs() Case {
	msgs := equal(1024, 64)
	c, src, dst := sha256Family.batch(msgs), bytes.Join(msgs, nil), sha256Family.output(msgs)
	c.Ours = harness.Repeat(dst, func() { harness.Check(sha256.SumPairs(dst, src)) })
	return c
}

// streams returns the case for WriteBatch.
func streams() Case {
	chunks := equal(64, 4<<10)
	return onMessages(chunks, writing(stdsha256.New, writeEach, chunks), writing(sha256.New, sha256.WriteBatch, chunks))
}

// writing returns a Side that writes each chunk to a hash of its own. Its result is only
// the middle hash's, since finishing every hash would take longer than writing tiny chunks.
func writing(newHash func() hash.Hash, write func([]hash.Hash, [][]byte), chunks [][]byte) Side {
	hs := make([]hash.Hash, len(chunks))
	for i := range hs {
		hs[i] = newHash()
	}
	middle, out := hs[len(hs)/2], make([]byte, 0, hs[0].Size())
	return func(n int) []byte {
		for _, h := range hs {
			h.Reset()
		}
		for range n {
			write(hs, chunks)
		}
		return middle.Sum(out)
	}
}

func writeEach(hs []hash.Hash, chunks [][]byte) {
	for i, h := range hs {
		h.Write(chunks[i])
	}
}
