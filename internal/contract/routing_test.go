package contract

import (
	"bytes"
	"crypto"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// All kernels give the same digests, so these tests see which one a public call
// runs by making it fail: on a kernel that the build lacks, or on a guard page.

// absent returns a kernel of the family that no switch of this build has.
func absent(t *testing.T, a algorithm) kernel.ID {
	if standardBuild() {
		t.Skip("this build hands whole calls to the standard library")
	}
	return [...]kernel.ID{kernel.SHA1Stdlib, kernel.SHA256Stdlib, kernel.SHA512Stdlib}[a.id]
}

// missed makes a call under a changed plan, and returns the job for which it
// asked a switch for a kernel that the build lacks, or 0.
func missed(a algorithm, change func(*kernel.FamilyPlan), call func()) (job kernel.Job) {
	p := *kernel.Active()
	change(&p.Families[a.id])
	defer hashtest.Use(p)()
	defer func() {
		cause := recover()
		missing, ok := cause.(kernel.MissingKernel)
		if job = missing.Job; !ok && cause != nil {
			panic(cause)
		}
	}()
	call()
	return 0
}

func TestSingleCallsRunThePlannedKernel(t *testing.T) {
	for _, a := range algorithms {
		id, k, msg := absent(t, a), a.key(nil), make([]byte, 200)
		stream, pads := func(c *kernel.FamilyPlan) { c.Stream = id }, func(c *kernel.FamilyPlan) { c.Pads = id }
		chain := func(c *kernel.FamilyPlan) { c.Assignments[1].ID = id }

		// The tuned end of HMAC is for digests that are the whole state.
		mac := kernel.StreamJob
		if a.Hash == families[a.id].Hash {
			mac = kernel.MACJob
		}
		for _, c := range []struct {
			name   string
			change func(*kernel.FamilyPlan)
			job    kernel.Job
			call   func()
		}{
			{"Sum", stream, kernel.StreamJob, func() { a.sum(msg) }},
			{"Write", stream, kernel.StreamJob, func() { a.ours().Write(msg) }},
			{"Hash.Sum", stream, kernel.StreamJob, func() { a.ours().Sum(nil) }},
			{"a batch of one", stream, kernel.StreamJob, func() { a.sumBatch(msg[:a.Size()], [][]byte{nil}) }},
			{"one chunk", stream, kernel.StreamJob, func() { a.appendChunks(nil, a.ours(), msg, 999) }},
			{"hmac.Append", pads, kernel.PadsJob, func() { hmac.Append(nil, a.Hash, nil, msg) }},
			{"hmac.New", pads, kernel.PadsJob, func() { hmac.New(a.ours, nil) }},
			{"hmac.NewKey", pads, kernel.PadsJob, func() { a.key(nil) }},
			{"a long key", pads, kernel.PadsJob, func() { a.key(msg) }},
			{"Key.Append", stream, mac, func() { k.Append(nil, msg) }},
			{"Key.Verify", stream, mac, func() { k.Verify(msg[:a.Size()], msg) }},
			{"Key.New", stream, mac, func() { k.New().Sum(nil) }},
			{"hkdf.Extract", pads, kernel.PadsJob, func() { hkdf.Extract(a.ours, msg, nil) }},
			{"hkdf.Expand", stream, mac, func() { hkdf.Expand(a.ours, nil, "", 1) }},
			{"hkdf.Key", stream, mac, func() { hkdf.Key(a.ours, nil, nil, "", 1) }},
			{"pbkdf2.Key", pads, kernel.PadsJob, func() { pbkdf2.Key(a.ours, "", nil, 2, 1) }},
			{"pbkdf2.Key", chain, kernel.ChainsJob, func() { pbkdf2.Key(a.ours, "", nil, 2, 1) }},
		} {
			if got := missed(a, c.change, c.call); got != c.job {
				t.Errorf("%v, %s: asked for the jobs %b, want %v", a, c.name, got, c.job)
			}
		}
	}
}

// A bulkCall has enough work for the lanes of any plan.
type bulkCall struct {
	name      string
	job       kernel.Job
	lanesOnly bool // it leaves nothing to the stream kernel
	call      func()
}

func (a algorithm) bulkCalls() []bulkCall {
	const count = 96 // whole groups of any width
	data, k := make([]byte, 2<<20), a.key(nil)
	short, long := slices.Repeat([][]byte{data[:32]}, count), slices.Repeat([][]byte{data[:4096]}, count)
	var mixed [][]byte
	var macs []hash.Hash
	for i := range count {
		mixed, macs = append(mixed, data[:i*i]), append(macs, k.New())
	}
	keys, out, prefix := slices.Repeat([]*hmac.Key{k}, count), make([]byte, count*a.Size()), written(a.ours(), data[:1])
	streams := a.streams(count)
	a.writeBatch(streams, slices.Repeat([][]byte{data[:1000]}, count)) // they are to be no worse for it
	calls := []bulkCall{
		{"SumBatch", kernel.LanesJob, true, func() { a.sumBatch(out, short) }},
		{"SumBatch of mixed lengths", kernel.LanesJob, false, func() { a.sumBatch(out, mixed) }},
		{"AppendBatch", kernel.LanesJob, true, func() { a.appendBatch(nil, prefix, short) }},
		{"AppendBatchParts", kernel.LanesJob, true, func() { a.appendParts(nil, prefix, short, short) }},
		{"AppendBatchParts of long parts", kernel.LanesJob, false, func() { a.appendParts(nil, prefix, short, long) }},
		{"AppendChunks", kernel.LanesJob, true, func() { a.appendChunks(nil, prefix, data[:count*64], 64) }},
		{"AppendChunks in place", kernel.LanesJob, true, func() { a.appendChunks(data[:0], prefix, data[:count*128], 128) }},
		{"AppendChunksAt", kernel.LanesJob, true, func() { a.appendChunksAt(nil, prefix, bytes.NewReader(data), count*64, 64) }},
		{"AppendChunksAt of long chunks", kernel.LanesJob, false, func() { a.appendChunksAt(nil, prefix, bytes.NewReader(data), 2<<20, 1<<17) }},
		{"WriteBatch", kernel.LanesJob, false, func() { a.writeBatch(streams, long) }},
		{"WriteBatch of HMACs", kernel.LanesJob, false, func() { a.writeBatch(macs, long) }},
		{"Key.AppendBatch", kernel.LanesJob, true, func() { k.AppendBatch(nil, short) }},
		{"hmac.AppendBatch", kernel.LanesJob, true, func() { hmac.AppendBatch(nil, keys, short) }},
		{"hmac.VerifyBatch", kernel.LanesJob, true, func() { hmac.VerifyBatch(make([]bool, count), keys, short, short) }},
		{"pbkdf2.Key", kernel.ChainsJob, false, func() { pbkdf2.Key(a.ours, "", nil, 2, count*a.Size()) }},
		{"pbkdf2.KeyBatch", kernel.ChainsJob, false, func() { pbkdf2.KeyBatch(a.ours, make([]string, count), short, 2, 1) }},
	}
	if a.Hash != crypto.SHA256 {
		return calls
	}
	leaves, proofs := data[:128*32], slices.Repeat([]merkle.Proof{{Path: data[:32]}}, count)
	return append(calls, []bulkCall{
		{"SumPairs", kernel.PairsJob, true, func() { sha256.SumPairs(out, data[:count*64]) }},
		{"RFC 6962's leaves", kernel.LanesJob, true, func() { merkle.RFC6962().AppendLeaves(nil, short) }},
		{"RFC 6962's root", kernel.LanesJob, false, func() { merkle.RFC6962().Root(leaves) }},
		{"SSZ's tree", kernel.PairsJob, false, func() { merkle.SSZ(0).NewTree(leaves) }},
		{"Bitcoin's builder", kernel.PairsJob, false, func() { merkle.Bitcoin().NewBuilder().Add(data[:2048*32]) }},
		{"merkle's VerifyBatch", kernel.LanesJob, true, func() { merkle.RFC6962().VerifyBatch(make([]bool, count), [32]byte{}, 2, proofs) }},
		{"fs-verity", kernel.LanesJob, false, func() { treehash.NewFSVerity().Write(data) }},
		{"BitTorrent", kernel.LanesJob, false, func() { treehash.NewBitTorrentV2().Write(data) }},
	}...)
}

// withLanes runs a test for each family on each plan that gives it lanes.
func withLanes(t *testing.T, test func(t *testing.T, a algorithm)) {
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range families {
			t.Run(a.String(), func(t *testing.T) {
				if a.choice().Lanes == 1 {
					t.Skip("this plan has no lanes for it")
				}
				test(t, a)
			})
		}
	})
}

func TestBulkCallsRunThePlannedLanes(t *testing.T) {
	withLanes(t, func(t *testing.T, a algorithm) {
		id := absent(t, a)
		full := func(c *kernel.FamilyPlan) {
			for n := c.Lanes; n < len(c.Assignments); n++ {
				c.Assignments[n].ID = id
			}
			c.Bulk = id
		}
		for _, c := range a.bulkCalls() {
			if got := missed(a, full, c.call); got != c.job {
				t.Errorf("%s: asked for the jobs %b, want %v", c.name, got, c.job)
			}
		}
		for _, c := range a.bulkCalls() { // anew, since a panic has left the streams halfway
			if c.lanesOnly && missed(a, func(c *kernel.FamilyPlan) { c.Stream = id }, c.call) != 0 {
				t.Errorf("%s ran the stream kernel", c.name)
			}
		}
	})
}

// Each number of messages gets the kernel that the plan has for that number.
func TestFewMessagesRunThePlannedLanes(t *testing.T) {
	withLanes(t, func(t *testing.T, a algorithm) {
		id := absent(t, a)
		for n := a.choice().MinBatch; n <= a.choice().Lanes; n++ {
			only := func(c *kernel.FamilyPlan) { c.Assignments[n].ID = id }
			msgs, keys := slices.Repeat([][]byte{make([]byte, 16<<10)}, n), slices.Repeat([]*hmac.Key{a.key(nil)}, n)
			for _, c := range []bulkCall{
				{"SumBatch", kernel.LanesJob, true, func() { a.sumBatch(make([]byte, n*a.Size()), msgs) }},
				{"Key.AppendBatch", kernel.LanesJob, true, func() { keys[0].AppendBatch(nil, msgs) }},
				{"hmac.AppendBatch", kernel.LanesJob, true, func() { hmac.AppendBatch(nil, keys, msgs) }},
				{"WriteBatch", kernel.LanesJob, true, func() { a.writeBatch(a.streams(n), slices.Repeat([][]byte{make([]byte, 64<<10)}, n)) }},
				{"pbkdf2.KeyBatch", kernel.ChainsJob, true, func() { pbkdf2.KeyBatch(a.ours, make([]string, n), msgs, 2, 1) }},
			} {
				if got := missed(a, only, c.call); got != c.job {
					t.Errorf("%s of %d: asked for the jobs %b, want %v", c.name, n, got, c.job)
				}
			}
		}
	})
}

// As messages end, the rest step down to the kernels for fewer.
func TestBatchesStepDown(t *testing.T) {
	withLanes(t, func(t *testing.T, a algorithm) {
		id, data, lanes := absent(t, a), make([]byte, 40<<10), a.choice().Lanes
		for left := 1; left < lanes; left += stride(5) {
			msgs := slices.Concat(slices.Repeat([][]byte{data}, left), slices.Repeat([][]byte{data[:33<<10]}, lanes-left))
			call := func() { a.sumBatch(make([]byte, lanes*a.Size()), msgs) }
			if missed(a, func(c *kernel.FamilyPlan) { c.Assignments[left].ID, c.Stream = id, id }, call) == 0 {
				t.Errorf("the last %d of %d did not get their own kernel", left, lanes)
			}
			if testing.Short() {
				break
			}
		}
	})
}

// firstCall checks that a call meets a guard page in the function that a kernel has
// for a job. That function must not have been given much more than 64 KiB, because
// the collector waits for it.
func firstCall(t *testing.T, a algorithm, name string, id kernel.ID, job kernel.Job, call func()) {
	t.Helper()
	frames := hashtest.Fault(call)
	at := slices.IndexFunc(frames, func(f hashtest.Frame) bool {
		// In Go, the Stream job has a second function for whole blocks.
		return f.Name == hashtest.Symbol(id, job) || job == kernel.StreamJob && f.Name == id.Info().ISA.String()+"Blocks"
	})
	if at < 0 {
		t.Errorf("%s ran %v, want job %v of %v", name, frames, job, id)
		return
	}
	if !hashtest.Assembly(id) {
		return
	}
	var bytes int
	switch args, lanes := frames[at].Args, id.Info().Lanes; job {
	case kernel.StreamJob:
		bytes = int(args[3])
	case kernel.MACJob:
		bytes = int(args[4])
	case kernel.PairsJob:
		bytes = int(args[4]) * lanes * 2 * kernel.PairSize
	case kernel.LanesJob:
		// A kernel may have taken its first group off the count, or not.
		bytes = max(int(args[5]), lanes) * int(args[7]) * a.blockSize()
	}
	if bytes > 72<<10 {
		t.Errorf("%s gave %s %d bytes", name, frames[at].Name, bytes)
	}
}

func TestPublicCallsReachAssemblyInBoundedRuns(t *testing.T) {
	if standardBuild() {
		t.Skip("this build hands whole calls to the standard library")
	}
	data := hashtest.Overrun(t, 256, 8<<20)
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range algorithms {
			c, k := a.choice(), a.key(nil)
			firstCall(t, a, "Sum", c.Stream, kernel.StreamJob, func() { a.sum(data) })
			firstCall(t, a, "Write", c.Stream, kernel.StreamJob, func() { a.ours().Write(data) })
			firstCall(t, a, "Key.Append", c.Stream, kernel.StreamJob, func() { k.Append(nil, data) })
			if c.Stream.Info().Jobs&kernel.MACJob != 0 && a.Hash == families[a.id].Hash {
				firstCall(t, a, "a short Key.Append", c.Stream, kernel.MACJob, func() { k.Append(nil, data[:1024]) })
			}
			if c.Lanes == 1 {
				continue
			}
			for _, size := range []int{1024, 1 << 17} {
				msgs := slices.Repeat([][]byte{data[:size]}, 960)
				firstCall(t, a, "SumBatch", c.Bulk, kernel.LanesJob, func() { a.sumBatch(make([]byte, len(msgs)*a.Size()), msgs) })
				firstCall(t, a, "Key.AppendBatch", c.Bulk, kernel.LanesJob, func() { k.AppendBatch(nil, msgs) })
			}
			// A long part is not copied, or the fault would come in Go.
			firstCall(t, a, "AppendBatchParts", c.Bulk, kernel.LanesJob, func() { a.appendParts(nil, a.ours(), sixteen(data[:160]), sixteen(data)) })
			firstCall(t, a, "AppendChunks", c.Bulk, kernel.LanesJob, func() { a.appendChunks(nil, a.ours(), data, 1<<17) })
			firstCall(t, a, "WriteBatch", c.Bulk, kernel.LanesJob, func() { a.writeBatch(a.streams(16), sixteen(data)) })
		}

		// A group that is not full is made of the job Lanes.
		a, pairs := families[1], data[256:]
		for _, n := range []int{1, 2, 3, 4, 5, 7, 8, 9, 13, 15, 16, 9600} {
			id, count := a.choice().Bulk, n
			if n < kernel.AssignedCounts {
				id, count = a.choice().PairAssignments[n].ID, int(a.choice().PairAssignments[n].Count)
			}
			job := kernel.PairsJob
			if count < id.Info().Lanes || id.Info().Jobs&job == 0 {
				job = kernel.LanesJob
			}
			firstCall(t, a, "SumPairs", id, job, func() { sha256.SumPairs(make([]byte, 32*n), pairs[:64*n]) })
		}
	})
}

// Idle lanes and a schedule made anew for each message cost time, and change no digest.
func TestUniformBatchesWasteNoWork(t *testing.T) {
	data := hashtest.Overrun(t, 256, 1024)
	withLanes(t, func(t *testing.T, a algorithm) {
		id, msgs := a.choice().Bulk, slices.Repeat([][]byte{data}, 960)
		frames := hashtest.Fault(func() { a.sumBatch(make([]byte, len(msgs)*a.Size()), msgs) })
		if len(frames) == 0 || frames[0].Name != hashtest.Symbol(id, kernel.LanesJob) {
			t.Fatalf("ran %v, want the lanes of %v", frames, id)
		}
		count, last := int(frames[0].Args[5]), frames[0].Args[8]
		if count%id.Info().Lanes != 0 {
			t.Errorf("%v got %d messages, which are not whole groups", id, count)
		}
		if a.id == kernel.FamilySHA256 && last == 0 {
			t.Errorf("%v got no schedule for the block of padding", id)
		}
	})
}
