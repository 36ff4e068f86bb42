// Package batch hashes many messages at once.
//
// Each entry point checks its arguments and describes the work as a job. [job.run]
// then chooses between a plain loop and lanes. In lanes a job takes one or two
// passes, and a pass has two paths to the kernels. Messages with equal numbers of
// blocks start and end together on the uniform path (uniform.go). The others go
// through the scheduler (scheduler.go), which refills a lane when its message ends.
// An [Incremental] is a batch whose messages arrive one at a time, for package queue.
//
// The types here hold slices and not interfaces or func values, and a caller's slice
// is stored only in local variables. Otherwise the compiler would move the caller's
// buffers to the heap.
package batch

import (
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A jobKind says what a job does with its messages.
type jobKind uint8

const (
	// makeDigests writes each message's digest to out, starting from state.
	makeDigests jobKind = iota
	// makeMACs writes each message's MAC to out, under its key.
	makeMACs
	// writeToDigests writes each message to its digest, which goes on afterwards.
	writeToDigests
)

// A job is a batch whose arguments have been checked.
type job struct {
	messages
	kind jobKind
	out  []byte // the results, one after another

	// For makeDigests: every message comes after bytesHashed bytes that gave state.
	state       *kernel.State
	bytesHashed uint64
	// inPlace says that results may overwrite earlier messages, so that the messages
	// must be read in order.
	inPlace bool

	keys    []*digest.Key    // for makeMACs: one for each message, or one for all
	digests []*digest.Digest // for writeToDigests: one for each message
}

// run does the job, in a loop or in lanes, whichever the plan finds faster.
func (j *job) run() {
	inLanes := j.alg.Plan().LanesMayBeFaster(j.count, j.longest) && j.lanesAreFaster()
	switch {
	case j.kind == makeDigests && inLanes:
		j.digestsInLanes()
	case j.kind == makeDigests:
		j.digestsInLoop()
	case j.kind == makeMACs && inLanes:
		j.macsInLanes()
	case j.kind == makeMACs:
		j.macsInLoop()
	case inLanes:
		j.writeInLanes()
	default:
		j.writeInLoop()
	}
}

// lanesAreFaster describes the job to the plan, which knows this CPU's costs.
func (j *job) lanesAreFaster() bool {
	plan := j.alg.Plan()
	var w kernel.Workload
	if j.kind == writeToDigests {
		j.describeWrites(&w)
		if digest.IsKeyed(j.digests[0]) {
			w.ExtraCycles += clearingCycles(&w)
		}
		return plan.LanesAreFaster(&w)
	}
	shortest := j.paddedBlocks(j.shortest)
	w.Count, w.Longest, w.Blocks = j.count, j.paddedBlocks(j.longest), int64(j.count)*int64(shortest)
	if shortest < w.Longest {
		// On average, the padding adds more than half a block to a message.
		estimate := j.total/uint64(j.alg.BlockSize()) + uint64(j.count)/2
		w.Blocks = max(w.Blocks+int64(w.Longest-shortest), int64(min(estimate, uint64(j.count)*uint64(w.Longest))))
		w.LengthChanges = j.changes
	}
	switch {
	case j.kind == makeMACs: // the outer hash is one more block, in a second pass
		w.Longest, w.Blocks, w.ExtraCycles = w.Longest+1, w.Blocks+int64(j.count), kernel.PassCycles
		w.ExtraCycles += clearingCycles(&w)
	case j.joined(): // preparing the stage costs as much as a pass
		w.ExtraCycles = kernel.PassCycles
		if w.LengthChanges > 0 && j.longest <= longestJoinedInLoop {
			// A loop is slow on these, but lanes gain by that only once they have full groups.
			w.ExtraCycles -= int64(max(0, j.count-kernel.MaxLanes)) * joinedLoopCycles
		}
	}
	return plan.LanesAreFaster(&w)
}
