package batch_test

import (
	"bytes"
	"crypto"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// A bulkCall is a call with enough work to run in lanes under any plan.
type bulkCall struct {
	name      string
	job       kernel.Job
	lanesOnly bool // whether it must never run the stream kernel
	call      func()
}

func bulkCalls(a shatest.Algorithm) []bulkCall {
	const count = 96 // whole groups of any width
	data, k := make([]byte, max(16, a.Plan().Lanes)<<17), a.NewKey(nil)
	// Under a plan whose lanes save little on each block, the shortest messages rightly run in a loop.
	shortLength := 32 + a.Plan().MinRefillBlocks/4*a.BlockSize()
	short, long := slices.Repeat([][]byte{data[:shortLength]}, count), slices.Repeat([][]byte{data[:4096]}, count)
	var mixed [][]byte
	var macs []hash.Hash
	for i := range count {
		mixed, macs = append(mixed, data[:i*i]), append(macs, k.New())
	}
	keys, out, prefix := slices.Repeat([]*hmac.Key{k}, count), make([]byte, count*a.Size()), shatest.WriteAll(a.NewOurs(), data[:1])
	streams := a.NewStreams(count)
	a.WriteBatch(streams, slices.Repeat([][]byte{data[:1000]}, count)) // An earlier batch must not keep the streams out of lanes.
	calls := []bulkCall{
		{"SumBatch", kernel.LanesJob, true, func() { a.SumBatch(out, short) }},
		{"SumBatch of mixed lengths", kernel.LanesJob, false, func() { a.SumBatch(out, mixed) }},
		{"AppendBatch", kernel.LanesJob, true, func() { a.AppendBatch(nil, prefix, short) }},
		{"AppendBatchParts", kernel.LanesJob, true, func() { a.AppendParts(nil, prefix, short, short) }},
		{"AppendBatchParts of long parts", kernel.LanesJob, false, func() { a.AppendParts(nil, prefix, short, long) }},
		{"AppendChunks", kernel.LanesJob, true, func() { a.AppendChunks(nil, prefix, data[:count*64], 64) }},
		{"AppendChunks in place", kernel.LanesJob, true, func() { a.AppendChunks(data[:0], prefix, data[:count*128], 128) }},
		{"AppendChunksAt", kernel.LanesJob, true, func() { a.AppendChunksAt(nil, prefix, bytes.NewReader(data), count*64, 64) }},
		{"AppendChunksAt of long chunks", kernel.LanesJob, false, func() { a.AppendChunksAt(nil, prefix, bytes.NewReader(data), int64(len(data)), 1<<17) }},
		{"WriteBatch", kernel.LanesJob, false, func() { a.WriteBatch(streams, long) }},
		{"WriteBatch of HMACs", kernel.LanesJob, false, func() { a.WriteBatch(macs, long) }},
		{"Key.AppendBatch", kernel.LanesJob, true, func() { k.AppendBatch(nil, short) }},
		{"hmac.AppendBatch", kernel.LanesJob, true, func() { hmac.AppendBatch(nil, keys, short) }},
		{"hmac.VerifyBatch", kernel.LanesJob, true, func() { hmac.VerifyBatch(make([]bool, count), keys, short, short) }},
		{"pbkdf2.Key", kernel.ChainsJob, false, func() { pbkdf2.Key(a.NewOurs, "", nil, 2, count*a.Size()) }},
		{"pbkdf2.KeyBatch", kernel.ChainsJob, false, func() { pbkdf2.KeyBatch(a.NewOurs, make([]string, count), short, 2, 1) }},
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

// forEachFamilyWithLanes runs test for each family, on each plan that gives the family lanes.
func forEachFamilyWithLanes(t *testing.T, test func(t *testing.T, a shatest.Algorithm)) {
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range shatest.OnePerFamily {
			t.Run(a.String(), func(t *testing.T) {
				if a.Plan().Lanes == 1 {
					t.Skip("this plan has no lanes for it")
				}
				test(t, a)
			})
		}
	})
}

func TestBulkCallsRunThePlannedLanes(t *testing.T) {
	forEachFamilyWithLanes(t, func(t *testing.T, a shatest.Algorithm) {
		id := shatest.AbsentKernel(t, a)
		full := func(c *kernel.FamilyPlan) {
			for n := c.Lanes; n < len(c.Assignments); n++ {
				c.Assignments[n].ID = id
			}
			c.Bulk = id
		}
		for _, c := range bulkCalls(a) {
			if got := shatest.RequestedJob(a, full, c.call); got != c.job {
				t.Errorf("%s: asked for the jobs %b, want %v", c.name, got, c.job)
			}
		}
		for _, c := range bulkCalls(a) { // The panics above left the old calls' streams half written.
			if c.lanesOnly && shatest.RequestedJob(a, func(c *kernel.FamilyPlan) { c.Stream = id }, c.call) != 0 {
				t.Errorf("%s ran the stream kernel", c.name)
			}
		}
	})
}

// Each number of messages gets the kernel that the plan has for that number.
func TestFewMessagesRunThePlannedLanes(t *testing.T) {
	forEachFamilyWithLanes(t, func(t *testing.T, a shatest.Algorithm) {
		id := shatest.AbsentKernel(t, a)
		for n := a.Plan().MinBatch; n <= a.Plan().Lanes; n++ {
			only := func(c *kernel.FamilyPlan) { c.Assignments[n].ID = id }
			msgs, keys := slices.Repeat([][]byte{make([]byte, 16<<10)}, n), slices.Repeat([]*hmac.Key{a.NewKey(nil)}, n)
			for _, c := range []bulkCall{
				{"SumBatch", kernel.LanesJob, true, func() { a.SumBatch(make([]byte, n*a.Size()), msgs) }},
				{"Key.AppendBatch", kernel.LanesJob, true, func() { keys[0].AppendBatch(nil, msgs) }},
				{"hmac.AppendBatch", kernel.LanesJob, true, func() { hmac.AppendBatch(nil, keys, msgs) }},
				{"WriteBatch", kernel.LanesJob, true, func() { a.WriteBatch(a.NewStreams(n), slices.Repeat([][]byte{make([]byte, 64<<10)}, n)) }},
				{"pbkdf2.KeyBatch", kernel.ChainsJob, true, func() { pbkdf2.KeyBatch(a.NewOurs, make([]string, n), msgs, 2, 1) }},
			} {
				if got := shatest.RequestedJob(a, only, c.call); got != c.job {
					t.Errorf("%s of %d: asked for the jobs %b, want %v", c.name, n, got, c.job)
				}
			}
		}
	})
}

// As messages end, the remaining ones move to the kernel that is planned for their number.
func TestBatchesStepDown(t *testing.T) {
	forEachFamilyWithLanes(t, func(t *testing.T, a shatest.Algorithm) {
		id, data, lanes := shatest.AbsentKernel(t, a), make([]byte, 40<<10), a.Plan().Lanes
		for left := 1; left < lanes; left += shatest.QuickStep(5) {
			msgs := slices.Concat(slices.Repeat([][]byte{data}, left), slices.Repeat([][]byte{data[:33<<10]}, lanes-left))
			call := func() { a.SumBatch(make([]byte, lanes*a.Size()), msgs) }
			if shatest.RequestedJob(a, func(c *kernel.FamilyPlan) { c.Assignments[left].ID, c.Stream = id, id }, call) == 0 {
				t.Errorf("the last %d of %d did not get their own kernel", left, lanes)
			}
			if testing.Short() {
				break
			}
		}
	})
}

// checkFirstKernelCall checks that call runs into a guard page inside kernel id's function
// for job. That function must not have been given much more than 64 KiB, because the
// garbage collector cannot stop it.
func checkFirstKernelCall(t *testing.T, a shatest.Algorithm, name string, id kernel.ID, job kernel.Job, call func()) {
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
		// The kernel may already have subtracted its first group from the count.
		bytes = max(int(args[5]), lanes) * int(args[7]) * a.BlockSize()
	}
	if bytes > 72<<10 {
		t.Errorf("%s gave %s %d bytes", name, frames[at].Name, bytes)
	}
}

func TestPublicCallsReachAssemblyInBoundedRuns(t *testing.T) {
	if shatest.UsesStandardLibrary() {
		t.Skip("this build forwards whole calls to the standard library")
	}
	data := hashtest.Overrun(t, 256, 8<<20)
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, a := range shatest.Algorithms {
			c, k := a.Plan(), a.NewKey(nil)
			checkFirstKernelCall(t, a, "Sum", c.Stream, kernel.StreamJob, func() { a.Sum(data) })
			checkFirstKernelCall(t, a, "Write", c.Stream, kernel.StreamJob, func() { a.NewOurs().Write(data) })
			checkFirstKernelCall(t, a, "Key.Append", c.Stream, kernel.StreamJob, func() { k.Append(nil, data) })
			if c.Stream.Info().Jobs&kernel.MACJob != 0 && !a.IsTruncated() {
				checkFirstKernelCall(t, a, "a short Key.Append", c.Stream, kernel.MACJob, func() { k.Append(nil, data[:1024]) })
			}
			if c.Lanes == 1 {
				continue
			}
			for _, size := range []int{1024, 1 << 17} {
				msgs := slices.Repeat([][]byte{data[:size]}, 960)
				checkFirstKernelCall(t, a, "SumBatch", c.Bulk, kernel.LanesJob, func() { a.SumBatch(make([]byte, len(msgs)*a.Size()), msgs) })
				checkFirstKernelCall(t, a, "Key.AppendBatch", c.Bulk, kernel.LanesJob, func() { k.AppendBatch(nil, msgs) })
			}
			heads, bodies := slices.Repeat([][]byte{data[:10]}, c.Lanes), slices.Repeat([][]byte{data[:1<<19]}, c.Lanes)
			// If a long part were copied, the fault would come in Go code and not in the kernel.
			checkFirstKernelCall(t, a, "AppendBatchParts", c.Bulk, kernel.LanesJob, func() {
				a.AppendParts(nil, a.NewOurs(), heads, bodies)
			})
			checkFirstKernelCall(t, a, "AppendChunks", c.Bulk, kernel.LanesJob, func() { a.AppendChunks(nil, a.NewOurs(), data, 1<<17) })
			checkFirstKernelCall(t, a, "WriteBatch", c.Bulk, kernel.LanesJob, func() { a.WriteBatch(a.NewStreams(c.Lanes), bodies) })
		}

		// A group of pairs that does not fill the lanes runs as a Lanes job.
		a, pairs := shatest.SHA256, data[256:]
		for _, n := range []int{1, 2, 3, 4, 5, 7, 8, 9, 13, 15, 16, 17, 31, 32, 9600} {
			id, count := a.Plan().Bulk, n
			if n < kernel.AssignedCounts {
				id, count = a.Plan().PairAssignments[n].ID, int(a.Plan().PairAssignments[n].Count)
			}
			job := kernel.PairsJob
			if count < id.Info().Lanes || id.Info().Jobs&job == 0 {
				job = kernel.LanesJob
			}
			checkFirstKernelCall(t, a, "SumPairs", id, job, func() { sha256.SumPairs(make([]byte, 32*n), pairs[:64*n]) })
		}
	})
}

// Idle lanes cost time, as does computing the padding block's schedule for each message.
// Neither changes a digest, so no other test would notice them.
func TestUniformBatchesWasteNoWork(t *testing.T) {
	data := hashtest.Overrun(t, 256, 1024)
	forEachFamilyWithLanes(t, func(t *testing.T, a shatest.Algorithm) {
		id, msgs := a.Plan().Bulk, slices.Repeat([][]byte{data}, 960)
		frames := hashtest.Fault(func() { a.SumBatch(make([]byte, len(msgs)*a.Size()), msgs) })
		if len(frames) == 0 || frames[0].Name != hashtest.Symbol(id, kernel.LanesJob) {
			t.Fatalf("ran %v, want the lanes of %v", frames, id)
		}
		count, last := int(frames[0].Args[5]), frames[0].Args[8]
		if count%id.Info().Lanes != 0 {
			t.Errorf("%v got %d messages, which are not whole groups", id, count)
		}
		if a.Family == kernel.FamilySHA256 && last == 0 {
			t.Errorf("%v got no schedule for the block of padding", id)
		}
	})
}
