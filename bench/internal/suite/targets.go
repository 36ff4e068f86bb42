package suite

import (
	"crypto"
	"math/rand/v2"
	"slices"

	"github.com/hashcore/hashcore/internal/testing/workload"
)

// A Target is one row of the table. If it has several cases, the row shows the one
// in which hashcore does worst.
type Target struct {
	Section, Name string
	NoSHA         bool // measured with GODEBUG=cpu.sha=off
	AgainstPeers  bool // the worst case is that against the fastest peer, not the baseline
	Cases         []Case
	index         int // its position in the result of Targets
}

// A Case is one piece of work, for a baseline and for hashcore. The baseline is the
// standard library, unless the section names another.
type Case struct {
	Name      string // tells it from the other cases of its Target
	Std, Ours Side
	Work      Work
	Per       int // the number of items that a run's time is divided by; zero to report throughput
}

// Work describes a Case to the peers. Its result is each message's digest.
type Work struct {
	Hash crypto.Hash // zero if the peers are not measured on this case
	Msgs [][]byte
	Key  []byte // for HMAC
}

// Families has one hash for each compression function.
var Families = []crypto.Hash{crypto.SHA1, crypto.SHA256, crypto.SHA512}

// Targets returns the rows in the order of the table.
func Targets() (all []Target) {
	var section string
	add := func(name string, cases ...Case) {
		all = append(all, Target{Section: section, Name: name, Cases: cases, index: len(all)})
	}
	addNoSHA := func(name string, c Case) {
		all = append(all, Target{Section: section, Name: name + ", no SHA-NI", NoSHA: true, Cases: []Case{c}, index: len(all)})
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
	add("SHA-1", OneShot(crypto.SHA1, 16<<10))
	add("SHA-256", OneShot(crypto.SHA256, 16<<10))
	add("SHA-512", OneShot(crypto.SHA512, 16<<10))
	addNoSHA("SHA-1", OneShot(crypto.SHA1, 16<<10))
	addNoSHA("SHA-256", OneShot(crypto.SHA256, 16<<10))
	add("SHA-256 through Reset, Write, Sum", writes(16<<10))

	section = "Short messages"
	add("chain of SHA-1", chain(workload.SHA1))
	add("chain of SHA-256", chain(workload.SHA256))
	add("chain of SHA-384", chain(workload.SHA384))
	add("`Sum256`, 32 bytes", OneShot(crypto.SHA256, 32))
	add("`Sum256`, 64 bytes", OneShot(crypto.SHA256, 64))
	add("`Sum256`, worst other length to 55", lengths(0, 55)...)
	add("`Sum256`, worst other length to 119", lengths(56, 119)...)
	add("`Sum256`, worst length to 247", lengths(120, 247)...)
	add("Reset, writes of 1, 32 and 32 bytes, Sum", writes(1, 32, 32))

	section = "Keyed: SHA-256 and 32 bytes unless stated"
	add("chain of `hmac.Append`", chain(workload.HMAC))
	add("chain of `hmac.New`, Write, Sum", hmacNewChain())
	add("`Key.Append`, against Reset, Write, Sum", preparedMAC(messages(32)))
	add("`hkdf.Key`", hkdfKey())
	add("PBKDF2, per iteration", pbkdf2Key(crypto.SHA256, 1))
	add("PBKDF2-SHA-1, two output blocks", pbkdf2Key(crypto.SHA1, 2))
	add("PBKDF2-SHA-512", pbkdf2Key(crypto.SHA512, 1))

	section = "Batches, against a loop"
	pages, small := equal(64, 4<<10), equal(256, 64)
	r, mixed := rand.New(rand.NewPCG(1, 2)), make([]int, 256)
	for i := range mixed {
		mixed[i] = r.IntN(3001)
	}
	add("SHA-256, 64 x 4 KiB", Batch(crypto.SHA256, pages))
	add("the same through `WriteBatch`", streams(pages))
	add("SHA-256, 256 x 64 bytes", Batch(crypto.SHA256, small))
	add("SHA-256, 256 lengths from 0 to 3,000", Batch(crypto.SHA256, messages(mixed...)))
	add("SHA-256, 2 x 4 KiB", Batch(crypto.SHA256, pages[:2]))
	add("SHA-256, 1 x 4 KiB", Batch(crypto.SHA256, pages[:1]))
	add("SHA-256, 256 KiB among 63 x 64 bytes",
		Batch(crypto.SHA256, slices.Concat(small[:31], messages(256<<10), small[31:63])))
	add("HMAC-SHA-256, 256 x 64 bytes", preparedMAC(small))
	add("SHA-1, 64 x 4 KiB", Batch(crypto.SHA1, pages))
	add("SHA-512, 64 x 4 KiB", Batch(crypto.SHA512, pages))
	addNoSHA("SHA-1, 64 x 4 KiB", Batch(crypto.SHA1, pages))
	addNoSHA("SHA-256, 64 x 4 KiB", Batch(crypto.SHA256, pages))
	add("`SumPairs`, 1,024 pairs", pairs(1024))
	add("SHA-256, 640 x 4 KiB", Batch(crypto.SHA256, equal(640, 4<<10)))
	add("SHA-256, 64 x 40 KiB", Batch(crypto.SHA256, equal(64, 40<<10)))
	add("SHA-1, 256 x 64 bytes", Batch(crypto.SHA1, small))
	add("SHA-512, 256 x 64 bytes", Batch(crypto.SHA512, small))
	for _, h := range Families {
		add(h.String()+", worst against a peer of 2 to 40 messages of 1 or 4 KiB", anyCount(h)...)
		all[len(all)-1].AgainstPeers = true
	}

	section = "Small batches, against a loop of hashcore's own one-shot"
	for _, h := range Families {
		add(h.String()+", worst of 1 to 9 messages of 32 to 4,096 bytes", smallBatches(h)...)
	}

	section = "With one feature off, against the best kernel left"
	add("worst of three hashes, 64 x 4 KiB and 256 x 64 bytes", featureOff(pages, small)...)

	section = "Jobs, against `Sum256Batch` of as many blocks"
	for _, j := range jobs() {
		add(j.name, j.cases...)
	}
	return all
}

// messages returns random messages of the given lengths, which lie end to end in memory.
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

// equal returns count random messages of one length.
func equal(count, length int) [][]byte { return messages(slices.Repeat([]int{length}, count)...) }
