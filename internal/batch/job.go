// Package batch hashes many messages at once.
//
// Each entry point checks its arguments and describes the work as a job. [job.run]
// then chooses between a plain loop and lanes. In lanes a job takes one or two
// passes, and a pass has two paths to the kernels. Messages with equal numbers of
// blocks start and end together on the uniform path (uniform.go). The others go
// through the scheduler (scheduler.go), which refills a lane when its message ends.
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

// run does the job. It is the one place that chooses between a loop and lanes.
func (j *job) run() {
	inLanes := j.lanesAreFaster()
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
	passes, extraBlocks := 1, 0
	switch {
	case j.count < plan.MinBatch:
		return false
	case j.kind == writeToDigests:
		return plan.LanesAreFaster(j.writeWorkload(), 2)
	case j.kind == makeMACs:
		passes, extraBlocks = 2, 1 // for the outer hash
	case !plan.LanesMayBeFaster(j.count, j.totalLength):
		return false
	case j.joined():
		passes = 2 // joining the slices of a message costs as much as a pass
	}
	w := kernel.Workload{Count: j.count}
	switch {
	case j.count >= kernel.AlwaysBatchCount:
	case j.sameLengths || j.layout == inChunks:
		w.Add(j.paddedBlocks(j.length(0)) + extraBlocks)
		w.Blocks *= j.count
	default:
		for i := range j.count {
			w.Add(j.paddedBlocks(j.length(i)) + extraBlocks)
		}
	}
	return plan.LanesAreFaster(w, passes)
}
