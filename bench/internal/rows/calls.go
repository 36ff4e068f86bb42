package rows

import (
	"bytes"
	"crypto"
	stdhkdf "crypto/hkdf"
	stdhmac "crypto/hmac"
	stdpbkdf2 "crypto/pbkdf2"
	stdsha256 "crypto/sha256"
	"hash"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/workload"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// noSHANI holds the variables that keep Go, hashcore and OpenSSL from using SHA-NI.
var noSHANI = []string{"GODEBUG=cpu.sha=off", "OPENSSL_ia32cap=:~0x20000000"}

// callRows returns the rows for calls that hash one message. The keyed ones use SHA-256
// and 32 bytes, unless they name another hash.
func callRows() []Row {
	oneShot := func(f Family, size int) func(*Setup) []Case { return one(func() Case { return f.OneShot(size) }) }
	chain := func(c workload.Chain) func(*Setup) []Case {
		return one(func() Case { return Case{Baseline: c.Std, Ours: c.Ours} })
	}
	return []Row{
		{Name: "stream/SHA-1", Cases: oneShot(sha1Family, 16<<10)},
		{Name: "stream/SHA-256", Cases: oneShot(sha256Family, 16<<10)},
		{Name: "stream/SHA-512", Cases: oneShot(sha512Family, 16<<10)},
		{Name: "stream/SHA-1, no SHA-NI", Cases: oneShot(sha1Family, 16<<10), Env: noSHANI},
		{Name: "stream/SHA-256, no SHA-NI", Cases: oneShot(sha256Family, 16<<10), Env: noSHANI},
		{Name: "stream/SHA-256 through Reset, Write, Sum", Cases: writes(16 << 10)},

		{Name: "short/chain of SHA-1", Cases: chain(workload.SHA1)},
		{Name: "short/chain of SHA-256", Cases: chain(workload.SHA256)},
		{Name: "short/chain of SHA-384", Cases: chain(workload.SHA384)},
		{Name: "short/SHA-1, 32 bytes", Cases: oneShot(sha1Family, 32)},
		{Name: "short/`Sum256`, 32 bytes", Cases: oneShot(sha256Family, 32)},
		{Name: "short/`Sum256`, 64 bytes", Cases: oneShot(sha256Family, 64)},
		{Name: "short/`Sum256`, worst other length to 55", Cases: otherLengths(0, 55)},
		{Name: "short/`Sum256`, worst other length to 119", Cases: otherLengths(56, 119)},
		{Name: "short/`Sum256`, worst length to 247", Cases: otherLengths(120, 247)},
		{Name: "short/Reset, writes of 1, 32 and 32 bytes, Sum", Cases: writes(1, 32, 32)},

		{Name: "keyed/chain of `hmac.Append`", Cases: chain(workload.HMAC)},
		{Name: "keyed/chain of `hmac.New`, Write, Sum", Cases: one(hmacNewChain)},
		{Name: "keyed/`Key.Append`", Against: "Go's Reset, Write, Sum", Cases: one(func() Case { return preparedMAC(messages(32)) })},
		{Name: "keyed/`Key.New`, Write, Sum", Against: "Go's `hmac.New`", Cases: one(keyNew)},
		{Name: "keyed/`hkdf.Key`", Cases: one(hkdfKey)},
		{Name: "keyed/PBKDF2, per iteration", Cases: pbkdf2Key(sha256Family, 1)},
		{Name: "keyed/PBKDF2-SHA-1, two output blocks", Cases: pbkdf2Key(sha1Family, 2)},
		{Name: "keyed/PBKDF2-SHA-512", Cases: pbkdf2Key(sha512Family, 1)},
	}
}

// otherLengths returns a case for each length in a range, but those with rows of their own.
func otherLengths(from, to int) func(*Setup) []Case {
	return func(*Setup) (cases []Case) {
		for n := from; n <= to; n++ {
			if n != 32 && n != 64 {
				cases = append(cases, sha256Family.OneShot(n))
			}
		}
		return cases
	}
}

// writes returns the case that resets a hash, makes writes of the given lengths, and sums.
func writes(lengths ...int) func(*Setup) []Case {
	parts, out := messages(lengths...), make([]byte, sha256.Size)
	side := func(h hash.Hash) Side {
		return harness.Repeat(out, func() {
			h.Reset()
			for _, p := range parts {
				h.Write(p)
			}
			h.Sum(out[:0])
		})
	}
	return one(func() Case { return onMessages(messages(total(lengths)), side(stdsha256.New()), side(sha256.New())) })
}

func hmacNewChain() Case {
	return Case{Baseline: workload.HMAC.Std, Ours: func(n int) []byte {
		var key, d [sha256.Size]byte
		for range n {
			m := hmac.New(sha256.New, key[:])
			m.Write(d[:])
			m.Sum(d[:0])
		}
		return bytes.Clone(d[:])
	}}
}

func keyNew() Case {
	key := harness.Must(hmac.NewKey(crypto.SHA256, make([]byte, sha256.Size)))
	return Case{Baseline: workload.HMAC.Std, Ours: func(n int) []byte {
		var d [sha256.Size]byte
		for range n {
			m := key.New()
			m.Write(d[:])
			m.Sum(d[:0])
		}
		return bytes.Clone(d[:])
	}}
}

// preparedMAC returns the case that computes the MAC of each message under one prepared key.
func preparedMAC(msgs [][]byte) Case {
	secret, out := randomBytes(32), sha256Family.output(msgs)
	std, key := stdhmac.New(stdsha256.New, secret), harness.Must(hmac.NewKey(crypto.SHA256, secret))
	c := sha256Family.withPeers(msgs, harness.Repeat(out, func() {
		for i, m := range msgs {
			std.Reset()
			std.Write(m)
			std.Sum(out[:i*sha256.Size])
		}
	}), harness.Repeat(out, func() { key.AppendBatch(out[:0], msgs) }))
	if c.Work.Key = secret; len(msgs) == 1 {
		c.Ours = harness.Repeat(out, func() { key.Append(out[:0], msgs[0]) })
	}
	return c
}

func hkdfKey() Case {
	in, out := messages(32, 32), make([]byte, 32)
	return Case{
		Baseline: harness.Repeat(out, func() { copy(out, harness.Must(stdhkdf.Key(stdsha256.New, in[0], in[1], "purpose", len(out)))) }),
		Ours:     harness.Repeat(out, func() { copy(out, harness.Must(hkdf.Key(sha256.New, in[0], in[1], "purpose", len(out)))) }),
	}
}

// pbkdf2Key returns the case that derives a key as long as blocks digests.
func pbkdf2Key(f Family, blocks int) func(*Setup) []Case {
	const iter = 1000
	salt, out := randomBytes(16), make([]byte, blocks*f.Hash.Size())
	return one(func() Case {
		return Case{
			Baseline: harness.Repeat(out, func() { copy(out, harness.Must(stdpbkdf2.Key(f.newStd, "password", salt, iter, len(out)))) }),
			Ours:     harness.Repeat(out, func() { copy(out, harness.Must(pbkdf2.Key(f.newHash, "password", salt, iter, len(out)))) }),
			Items:    iter,
		}
	})
}
