package queue

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	"hash"
	"hash/fnv"
	"io"
	"slices"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pool"
)

// testData is what the messages of the tests are cut from.
var testData = shatest.NewRandom(1).Bytes(400 << 10)

// A checker adds messages to a queue, and compares each result with a reference hash.
type checker struct {
	t         *testing.T
	q         *Queue[int]
	reference func() hash.Hash
	want      []Result[int] // without the sums, for every message so far
	messages  [][]byte
	sums      [][]byte // as done got them
	reused    []byte   // holds the parts during Add, and is overwritten afterwards
}

func newChecker(t *testing.T, newHash, reference func() hash.Hash) *checker {
	c := &checker{t: t, reference: reference}
	c.q = New(newHash, func(r Result[int]) error {
		want := c.want[len(c.sums)]
		if r.Tag != want.Tag || r.Size != want.Size || !bytes.Equal(r.Message, want.Message) || (r.Message == nil) != (want.Message == nil) {
			t.Fatalf("result %d has the tag %d, the size %d and %d bytes; want %d bytes", want.Tag, r.Tag, r.Size, len(r.Message), want.Size)
		}
		c.sums = append(c.sums, r.Sum)
		// Appending to either slice must not reach the memory of another result.
		_, _ = append(r.Message, 1), append(r.Sum, 1)
		return nil
	})
	return c
}

// add adds msg in the given number of parts, or from a reader if that is zero.
func (c *checker) add(msg []byte, partCount int) {
	want := Result[int]{Tag: len(c.want), Size: int64(len(msg))}
	var err error
	if c.messages = append(c.messages, msg); partCount == 0 {
		c.want = append(c.want, want)
		err = c.q.AddFrom(want.Tag, readerOf(msg))
	} else {
		want.Message, c.reused = msg, append(c.reused[:0], msg...)
		c.want = append(c.want, want)
		var parts [][]byte
		for i := range partCount {
			parts = append(parts, c.reused[len(msg)*i/partCount:len(msg)*(i+1)/partCount])
		}
		err = c.q.Add(want.Tag, parts...)
		clear(c.reused)
	}
	if err != nil {
		c.t.Fatal(err)
	}
}

// readerOf returns a reader of msg. If msg is short, io.EOF comes with its last bytes.
func readerOf(msg []byte) io.Reader {
	if len(msg) < 5000 {
		return iotest.DataErrReader(bytes.NewReader(msg))
	}
	return bytes.NewReader(msg)
}

// flush flushes the queue, and then checks the sums, which must have lasted until now.
func (c *checker) flush() {
	if err := c.q.Flush(); err != nil || len(c.sums) != len(c.want) {
		c.t.Fatalf("Flush returned %v, and gave %d of %d results", err, len(c.sums), len(c.want))
	}
	for i, msg := range c.messages {
		shatest.WantEqual(c.t, "a message's number and length", c.sums[i], shatest.WriteAll(c.reference(), msg).Sum(nil), i, len(msg))
	}
	c.want, c.messages, c.sums = nil, nil, nil
}

// addRandom adds count messages whose lengths come from length, in every way.
func (c *checker) addRandom(r shatest.Random, count int, length func() int) {
	for range count {
		n := length()
		c.add(testData[r.IntN(len(testData)-n+1):][:n], r.IntN(4))
	}
}

// unevenLengths returns lengths below 2 to the given power, of which each magnitude is equally likely.
func unevenLengths(r shatest.Random, power int) func() int {
	return func() int { return r.IntN(1 << r.IntN(power+1)) }
}

// A hashKind is a function for New, with one that makes the same hashes without hashcore.
type hashKind struct {
	name            string
	ours, reference func() hash.Hash
}

func (k hashKind) after(prefix []byte) hashKind {
	return hashKind{
		k.name + " after a prefix",
		func() hash.Hash { return shatest.WriteAll(k.ours(), prefix) },
		func() hash.Hash { return shatest.WriteAll(k.reference(), prefix) },
	}
}

// kindsInLanes returns every kind of hash over a that must go into lanes.
func kindsInLanes(a shatest.Algorithm) []hashKind {
	secret, block := testData[:40], a.BlockSize()
	key, shared := a.NewKey(secret), new(pool.Pool)
	standardMAC := func() hash.Hash { return stdhmac.New(a.NewStandard, secret) }
	plain, mac := hashKind{"a digest", a.NewOurs, a.NewStandard}, hashKind{"Key.New", key.New, standardMAC}
	kinds := []hashKind{
		plain, plain.after(testData[:1]), plain.after(testData[:block]), plain.after(testData[:3*block-1]),
		mac, mac.after(testData[:block-1]), mac.after(testData[:block+5]),
		{"hmac.New", func() hash.Hash { return hmac.New(a.NewOurs, secret) }, standardMAC},
		{"a pooled digest", func() hash.Hash { return shared.Wrap(a.NewOurs()) }, a.NewStandard},
		{"a pooled HMAC", func() hash.Hash { return shared.Wrap(key.New()) }, standardMAC},
	}
	if !digest.StandardIsValidated() {
		kinds = append(kinds, hashKind{"a standard digest", a.NewStandard, a.NewStandard}.after(testData[:9]))
	}
	return kinds
}

// foreignKinds returns hashes of which a queue knows nothing.
func foreignKinds(a shatest.Algorithm) []hashKind {
	standardMAC := func() hash.Hash { return stdhmac.New(a.NewStandard, testData[:40]) }
	wrapper := hashKind{"a wrapper", func() hash.Hash { return shatest.Wrapper{Hash: a.NewOurs()} }, a.NewStandard}
	return []hashKind{wrapper.after(testData[:3]), {"crypto/hmac", standardMAC, standardMAC}, {"FNV", fnv.New128, fnv.New128}}
}

func usesLanes(h crypto.Hash) bool {
	a, _ := kernel.ForHash(h)
	return batch.LanesRepayCopy(a)
}

func TestEveryKindOfHashOnEveryKernel(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		inLanes := kindsInLanes(a)
		for i, kind := range slices.Concat(inLanes, foreignKinds(a)) {
			t.Run(kind.name, func(t *testing.T) {
				c := newChecker(t, kind.ours, kind.reference)
				if got, want := c.q.lanes() != nil, i < len(inLanes) && usesLanes(a.Hash); got != want {
					t.Errorf("whether the queue uses lanes is %v, want %v", got, want)
				}
				c.addRandom(r, 60/shatest.QuickStep(3), unevenLengths(r, 13))
				c.flush()
				c.addRandom(r, a.Plan().Lanes+2, func() int { return 14*a.BlockSize() + shatest.BoundaryLength(r) })
				c.flush()
			})
		}
	})
}

// While the lanes are full, a long part is copied in pieces between runs of the kernel.
func TestHashingWhileCopying(t *testing.T) {
	shatest.OnePerFamily.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		kinds, lanes := kindsInLanes(a), a.Plan().Lanes
		for _, kind := range []hashKind{kinds[1], kinds[4]} {
			c := newChecker(t, kind.ours, kind.reference)
			c.addRandom(r, lanes, func() int { return 3000 + r.IntN(3000) })
			for i := range 4 {
				c.add(testData[i:][:2*lanes*kernel.PrefetchedBytes+r.IntN(5000)], 1+i%2)
				c.addRandom(r, lanes, func() int { return 2000 + r.IntN(3000) })
			}
			c.flush()
		}
	})
}

// These messages make the ring grow and wrap around, and fill the waiting list.
func TestLongRuns(t *testing.T) {
	shatest.OnePerFamily.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		c := newChecker(t, a.NewOurs, a.NewStandard)
		c.addRandom(r, 2000, unevenLengths(r, 11))
		c.addRandom(r, 600/shatest.QuickStep(3), unevenLengths(r, 18))
		c.add(testData, 1)
		c.addRandom(r, maxWaiting+100, unevenLengths(r, 4))
		c.addRandom(r, 200, func() int { return 5000 })
		c.flush()
	})
}

func TestMessagesAroundTheLongestThatIsCopied(t *testing.T) {
	a, r := shatest.SHA256, shatest.NewRandom(2)
	data := r.Bytes(maxCopied + 2*streamRead)
	kinds := kindsInLanes(a)
	for _, kind := range []hashKind{kinds[0], kinds[5], foreignKinds(a)[0]} {
		c := newChecker(t, kind.ours, kind.reference)
		for i, length := range []int{len(data), maxCopied + 1, maxCopied + 1, maxCopied, maxCopied, maxCopied - 64} {
			if i < 3 || !shatest.IsQuickRun() {
				c.addRandom(r, 5, unevenLengths(r, 16))
				c.add(data[:length], []int{0, 1, 2, 0, 1, 0}[i])
			}
		}
		c.flush()
	}
}

func TestAMessageOfNoParts(t *testing.T) {
	for _, kind := range []hashKind{kindsInLanes(shatest.SHA256)[0], foreignKinds(shatest.SHA256)[0]} {
		c := newChecker(t, kind.ours, kind.reference)
		c.flush()
		c.want, c.messages = []Result[int]{{Message: []byte{}}}, [][]byte{nil}
		if err := c.q.Add(0); err != nil {
			t.Fatal(err)
		}
		c.flush()
	}
}

// A long message must not run alone while there are others to come that could run beside it.
func TestALongMessageWaitsForTheLanesToFill(t *testing.T) {
	shatest.OnePerFamily.ForEach(t, func(t *testing.T, a shatest.Algorithm, _ shatest.Random) {
		if !usesLanes(a.Hash) {
			t.Skip("this CPU hashes one message at a time")
		}
		c := newChecker(t, a.NewOurs, a.NewStandard)
		c.add(testData[:100_000], 1)
		added := 0
		for ; len(c.sums) == 0; added++ {
			c.add(testData[added:][:10_000], 1)
		}
		if want := 9 * (c.q.laneCount - 1); added < want {
			t.Errorf("the long message ended after %d others, too soon for full lanes; want %d", added, want)
		}
		c.flush()
	})
}

// The ring must reach the size that fills the lanes, although it is never empty by itself.
func TestTheRingGrowsWhileMessagesWait(t *testing.T) {
	q, msg := New(shatest.SHA1.NewOurs, ignore), make([]byte, 3<<20)
	if q.lanes() == nil || shatest.IsQuickRun() {
		t.Skip("it needs lanes, and hashes 120 MB")
	}
	for i := range 40 {
		q.Add(i, msg[i*10_000:])
	}
	if got, want := len(q.copies.buf), min(maxRing, q.laneCount*len(msg)); got < want {
		t.Errorf("the ring has %d bytes, want %d", got, want)
	}
}

func FuzzQueue(f *testing.F) {
	f.Add(uint16(0), byte(2), byte(0), []byte{0, 1, 200, 37, 255, 90, 3})
	f.Add(uint16(77), byte(4), byte(6), bytes.Repeat([]byte{150, 99, 171}, 30))
	f.Fuzz(func(t *testing.T, plan uint16, algorithm, kindNumber byte, steps []byte) {
		shatest.UsePlan(t, plan)
		a, r := shatest.PickAlgorithm(algorithm), shatest.NewRandom(uint64(plan))
		kinds := slices.Concat(kindsInLanes(a), foreignKinds(a))
		kind := kinds[int(kindNumber)%len(kinds)]
		c := newChecker(t, kind.ours, kind.reference)
		for _, step := range steps[:min(len(steps), 200)] {
			if step == 3 {
				c.flush()
			}
			c.addRandom(r, 1, func() int { return r.IntN(1 << (step / 14)) })
		}
		c.flush()
	})
}
