package batch

import "github.com/hashcore/hashcore/internal/kernel"

// AdvanceChunks cuts src every size bytes, and compresses chunk i into the State of
// lanes[i], without padding. size is one or more whole blocks, src has a whole chunk for
// each lane, and the lanes' other fields are zero.
func AdvanceChunks(a kernel.Algorithm, lanes []kernel.Lane, src []byte, size int) {
	var j job
	j.alg, j.layout, j.count, j.chunks, j.chunkSize = a, inChunks, len(lanes), src[:len(lanes)*size], size
	j.lengths = equalLengths(j.count, size)
	if j.count > 1 && j.lanesAreFaster() {
		p := pass{messages: &j.messages, goal: advanceStates, starts: lanes}
		p.run()
		return
	}
	for i := range lanes {
		kernel.Blocks(a, &lanes[i].State, j.chunk(i))
	}
}
