package suite

import (
	"crypto"
	"math/rand/v2"
	"slices"

	"github.com/hashcore/hashcore/internal/workload"
)

// A Target is one row of the table. If it has several cases, the one in which
// we do worst stands for it.
type Target struct {
	Section, Name string
	Bar, Goal     float64 // ratios to the standard library; zero if there is none
	NoSHA         bool    // measured with GODEBUG=cpu.sha=off
	Cases         []Case
}

// A Case is one piece of work, for the standard library and for hashcore.
type Case struct {
	Std, Ours Side
	Work      Work
	Per       int // how many items one run is divided by; zero for throughput
}

// Work describes a Case to the peers. Its result is each message's digest.
type Work struct {
	Hash crypto.Hash // zero if no peer is to try
	Msgs [][]byte
	Key  []byte // for HMAC
}

// Families has one hash for each compression function.
var Families = []crypto.Hash{crypto.SHA1, crypto.SHA256, crypto.SHA512}

// Targets returns the rows in the order of the table.
func Targets() (all []Target) {
	var section string
	add := func(name string, bar, goal float64, cases ...Case) {
		all = append(all, Target{section, name, bar, goal, false, cases})
	}
	addNoSHA := func(name string, bar, goal float64, c Case) {
		all = append(all, Target{section, name + ", no SHA-NI", bar, goal, true, []Case{c}})
	}
	lengths := func(from, to int) (cases []Case) {
		for n := from; n <= to; n++ {
			if n != 32 && n != 64 {
				cases = append(cases, OneShot(crypto.SHA256, n))
			}
		}
		return cases
	}
	chain := func(c workload.Chain) Case { return Case{Std: c.Std, Ours: c.Ours, Per: 1} }

	section = "One stream, 16 KiB"
	add("SHA-1", 0.98, 1, OneShot(crypto.SHA1, 16<<10))
	add("SHA-256", 0.98, 1, OneShot(crypto.SHA256, 16<<10))
	add("SHA-512", 0.98, 1.2, OneShot(crypto.SHA512, 16<<10))
	addNoSHA("SHA-1", 0.98, 1.15, OneShot(crypto.SHA1, 16<<10))
	addNoSHA("SHA-256", 0.98, 1.15, OneShot(crypto.SHA256, 16<<10))
	add("SHA-256 through Reset, Write, Sum", 0.98, 1, writes(16<<10))

	section = "Short messages"
	add("chain of SHA-1", 1.7, 2.1, chain(workload.SHA1))
	add("chain of SHA-256", 1.7, 2.1, chain(workload.SHA256))
	add("chain of SHA-384", 1.15, 1.5, chain(workload.SHA384))
	add("`Sum256`, 32 bytes", 2.2, 3, OneShot(crypto.SHA256, 32))
	add("`Sum256`, 64 bytes", 1.6, 2.2, OneShot(crypto.SHA256, 64))
	add("`Sum256`, worst other length to 55", 1.8, 2.5, lengths(0, 55)...)
	add("`Sum256`, worst other length to 119", 1.4, 2, lengths(56, 119)...)
	add("`Sum256`, worst length to 247", 1.15, 1.4, lengths(120, 247)...)
	add("Reset, writes of 1, 32 and 32 bytes, Sum", 1.15, 1.6, writes(1, 32, 32))

	section = "Keyed: SHA-256 and 32 bytes unless stated"
	add("chain of `hmac.Append`", 3.5, 5, chain(workload.HMAC))
	add("chain of `hmac.New`, Write, Sum", 1.8, 2.5, hmacNewChain())
	add("`Key.Append`, against Reset, Write, Sum", 1.8, 2.8, preparedMAC(messages(32)))
	add("`hkdf.Key`", 2.5, 4, hkdfKey())
	add("PBKDF2, per iteration", 2, 2.7, pbkdf2Key(crypto.SHA256, 1))
	add("PBKDF2-SHA-1, two output blocks", 3.2, 4.5, pbkdf2Key(crypto.SHA1, 2))
	add("PBKDF2-SHA-512", 1.25, 1.5, pbkdf2Key(crypto.SHA512, 1))

	section = "Batches, against a loop"
	pages, small := equal(64, 4<<10), equal(256, 64)
	r, mixed := rand.New(rand.NewPCG(1, 2)), make([]int, 256)
	for i := range mixed {
		mixed[i] = r.IntN(3001)
	}
	add("SHA-256, 64 x 4 KiB", 2.2, 2.6, Batch(crypto.SHA256, pages))
	add("the same through `WriteBatch`", 2.1, 2.5, streams(pages))
	add("SHA-256, 256 x 64 bytes", 3, 4.5, Batch(crypto.SHA256, small))
	add("SHA-256, 256 lengths from 0 to 3,000", 2, 2.5, Batch(crypto.SHA256, messages(mixed...)))
	add("SHA-256, 2 x 4 KiB", 1.8, 2, Batch(crypto.SHA256, pages[:2]))
	add("SHA-256, 1 x 4 KiB", 0.97, 1, Batch(crypto.SHA256, pages[:1]))
	add("SHA-256, 256 KiB among 63 x 64 bytes", 0.97, 1,
		Batch(crypto.SHA256, slices.Concat(small[:31], messages(256<<10), small[31:63])))
	add("HMAC-SHA-256, 256 x 64 bytes", 3, 4, preparedMAC(small))
	add("SHA-1, 64 x 4 KiB", 2.1, 2.6, Batch(crypto.SHA1, pages))
	add("SHA-512, 64 x 4 KiB", 1.8, 2.3, Batch(crypto.SHA512, pages))
	addNoSHA("SHA-1, 64 x 4 KiB", 2.8, 3.6, Batch(crypto.SHA1, pages))
	addNoSHA("SHA-256, 64 x 4 KiB", 2.8, 3.6, Batch(crypto.SHA256, pages))
	add("`SumPairs`, 1,024 pairs", 0, 0, pairs(1024))
	add("SHA-256, 640 x 4 KiB", 0, 0, Batch(crypto.SHA256, equal(640, 4<<10)))
	add("SHA-256, 64 x 40 KiB", 0, 0, Batch(crypto.SHA256, equal(64, 40<<10)))

	section = "Small batches, against a loop of hashcore's own one-shot"
	for _, h := range Families {
		add(h.String()+", worst of 1 to 9 messages of 32 to 4,096 bytes", 0, 0, smallBatches(h)...)
	}
	return all
}

// messages returns random messages that lie one after another.
func messages(lengths ...int) (msgs [][]byte) {
	total := 0
	for _, n := range lengths {
		total += n
	}
	data := make([]byte, total)
	rand.NewChaCha8([32]byte{}).Read(data)
	for _, n := range lengths {
		msgs, data = append(msgs, data[:n]), data[n:]
	}
	return msgs
}

func equal(count, length int) [][]byte { return messages(slices.Repeat([]int{length}, count)...) }
