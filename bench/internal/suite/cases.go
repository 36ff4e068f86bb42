package suite

import (
	"bytes"
	"crypto"
	stdhkdf "crypto/hkdf"
	stdhmac "crypto/hmac"
	stdpbkdf2 "crypto/pbkdf2"
	stdsha1 "crypto/sha1"
	stdsha256 "crypto/sha256"
	stdsha512 "crypto/sha512"
	"fmt"
	"hash"
	"slices"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/testing/workload"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

func must[T []byte | [][]byte | *hmac.Key](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// perItem returns the value of Case.Per for msgs. Short messages are reported as the
// time for each, and long ones as throughput.
func perItem(msgs [][]byte) int {
	if slices.ContainsFunc(msgs, func(m []byte) bool { return len(m) >= 1<<10 }) {
		return 0
	}
	return len(msgs)
}

// hashingSides returns three ways to hash each message: a loop of the standard
// one-shot, a loop of ours, and our batch. The loops are written out so that
// they make direct calls, as a program would.
func hashingSides(h crypto.Hash, msgs [][]byte) (std, ours, batch Side) {
	switch h {
	case crypto.SHA1:
		d := make([][sha1.Size]byte, len(msgs))
		return sides(digest.Flatten(d), func() {
			for i, m := range msgs {
				d[i] = stdsha1.Sum(m)
			}
		}, func() {
			for i, m := range msgs {
				d[i] = sha1.Sum(m)
			}
		}, func() { sha1.SumBatch(d, msgs) })
	case crypto.SHA256:
		d := make([][sha256.Size]byte, len(msgs))
		return sides(digest.Flatten(d), func() {
			for i, m := range msgs {
				d[i] = stdsha256.Sum256(m)
			}
		}, func() {
			for i, m := range msgs {
				d[i] = sha256.Sum256(m)
			}
		}, func() { sha256.Sum256Batch(d, msgs) })
	}
	d := make([][sha512.Size]byte, len(msgs))
	return sides(digest.Flatten(d), func() {
		for i, m := range msgs {
			d[i] = stdsha512.Sum512(m)
		}
	}, func() {
		for i, m := range msgs {
			d[i] = sha512.Sum512(m)
		}
	}, func() { sha512.Sum512Batch(d, msgs) })
}

// sides returns a Side for each of three functions that leave their results in out.
func sides(out []byte, x, y, z func()) (_, _, _ Side) {
	return Repeat(out, x), Repeat(out, y), Repeat(out, z)
}

// OneShot returns the case that hashes one message of size bytes. h is one of Families.
func OneShot(h crypto.Hash, size int) Case {
	msgs := messages(size)
	std, ours, _ := hashingSides(h, msgs)
	return Case{shape(msgs), std, ours, Work{Hash: h, Msgs: msgs}, perItem(msgs)}
}

// Batch returns the case that hashes msgs in one call. h is one of Families.
func Batch(h crypto.Hash, msgs [][]byte) Case {
	std, _, batch := hashingSides(h, msgs)
	return Case{shape(msgs), std, batch, Work{Hash: h, Msgs: msgs}, perItem(msgs)}
}

func shape(msgs [][]byte) string { return fmt.Sprintf("%d x %d", len(msgs), len(msgs[0])) }

// anyCount returns batches of 2 to 40 long messages.
func anyCount(h crypto.Hash) (cases []Case) {
	for _, size := range []int{1 << 10, 4 << 10} {
		for _, count := range []int{2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 24, 32, 40} {
			cases = append(cases, Batch(h, equal(count, size)))
		}
	}
	return cases
}

// smallBatches returns batches of 1 to 9 messages, with a loop of our one-shot as the baseline.
func smallBatches(h crypto.Hash) (cases []Case) {
	for _, size := range []int{32, 64, 200, 512, 4096} {
		for count := 1; count <= 9; count++ {
			msgs := equal(count, size)
			_, loop, batch := hashingSides(h, msgs)
			cases = append(cases, Case{shape(msgs), loop, batch, Work{Msgs: msgs}, count})
		}
	}
	return cases
}

// pairs returns the case for SumPairs.
func pairs(count int) Case {
	msgs := equal(count, 64)
	c, src, dst := Batch(crypto.SHA256, msgs), bytes.Join(msgs, nil), make([]byte, count*sha256.Size)
	c.Ours = Repeat(dst, func() { must(dst, sha256.SumPairs(dst, src)) })
	return c
}

// writes returns the case that resets a hash, makes writes of the given lengths, and sums.
func writes(lengths ...int) Case {
	parts, out := messages(lengths...), make([]byte, sha256.Size)
	side := func(h hash.Hash) Side {
		return Repeat(out, func() {
			h.Reset()
			for _, p := range parts {
				h.Write(p)
			}
			h.Sum(out[:0])
		})
	}
	return Case{Std: side(stdsha256.New()), Ours: side(sha256.New()), Work: Work{Msgs: parts}, Per: min(1, perItem(parts))}
}

// streams returns the case for WriteBatch.
func streams(chunks [][]byte) Case {
	return Case{Std: writing(stdsha256.New, writeEach, chunks), Ours: writing(sha256.New, sha256.WriteBatch, chunks), Work: Work{Msgs: chunks}}
}

// writing returns a Side that writes each chunk to a stream of its own. The streams
// are summed and reset once in each time slice, on both sides alike.
func writing(newHash func() hash.Hash, write func([]hash.Hash, [][]byte), chunks [][]byte) Side {
	hs, out := make([]hash.Hash, len(chunks)), make([]byte, 0, len(chunks)*sha256.Size)
	for i := range hs {
		hs[i] = newHash()
	}
	return func(n int) []byte {
		for range n {
			write(hs, chunks)
		}
		out = out[:0]
		for _, h := range hs {
			out = h.Sum(out)
			h.Reset()
		}
		return out
	}
}

func writeEach(hs []hash.Hash, chunks [][]byte) {
	for i, h := range hs {
		h.Write(chunks[i])
	}
}

func hmacNewChain() Case {
	return Case{Per: 1, Std: workload.HMAC.Std, Ours: func(n int) []byte {
		var key, d [sha256.Size]byte
		for range n {
			m := hmac.New(sha256.New, key[:])
			m.Write(d[:])
			m.Sum(d[:0])
		}
		return bytes.Clone(d[:])
	}}
}

// preparedMAC returns the case that computes the MAC of each message under one prepared key.
func preparedMAC(msgs [][]byte) Case {
	secret, out := messages(32)[0], make([]byte, len(msgs)*sha256.Size)
	std, key := stdhmac.New(stdsha256.New, secret), must(hmac.NewKey(crypto.SHA256, secret))
	c := Case{Work: Work{Hash: crypto.SHA256, Msgs: msgs, Key: secret}, Per: len(msgs)}
	c.Std = Repeat(out, func() {
		for i, m := range msgs {
			std.Reset()
			std.Write(m)
			std.Sum(out[:i*sha256.Size])
		}
	})
	c.Ours = Repeat(out, func() { key.AppendBatch(out[:0], msgs) })
	if len(msgs) == 1 {
		c.Ours = Repeat(out, func() { key.Append(out[:0], msgs[0]) })
	}
	return c
}

func hkdfKey() Case {
	in, out := messages(32, 32), make([]byte, 32)
	return Case{
		Std:  Repeat(out, func() { copy(out, must(stdhkdf.Key(stdsha256.New, in[0], in[1], "purpose", len(out)))) }),
		Ours: Repeat(out, func() { copy(out, must(hkdf.Key(sha256.New, in[0], in[1], "purpose", len(out)))) }),
		Per:  1,
	}
}

// pbkdf2Key returns the case that derives a key as long as blocks digests.
func pbkdf2Key(h crypto.Hash, blocks int) Case {
	const iter = 1000
	ours := map[crypto.Hash]func() hash.Hash{crypto.SHA1: sha1.New, crypto.SHA256: sha256.New, crypto.SHA512: sha512.New}[h]
	salt, out := messages(16)[0], make([]byte, blocks*h.Size())
	return Case{
		Std:  Repeat(out, func() { copy(out, must(stdpbkdf2.Key(h.New, "password", salt, iter, len(out)))) }),
		Ours: Repeat(out, func() { copy(out, must(pbkdf2.Key(ours, "password", salt, iter, len(out)))) }),
		Per:  iter,
	}
}
