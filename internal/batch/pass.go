package batch

import "github.com/hashcore/hashcore/internal/kernel"

// A goal says what a pass makes of its messages.
type goal uint8

const (
	// finishMessages pads each message, and writes its digest to out.
	finishMessages goal = iota
	// advanceStates takes messages of whole blocks, adds no padding, and puts each
	// new state back into starts.
	advanceStates
)

// A pass hashes each of its messages once, in lanes.
type pass struct {
	*messages
	goal goal
	// starts has a Lane for each message, or one Lane for all. They all have the
	// same BytesHashed.
	starts []kernel.Lane
	out    []byte
}

// A kernel reads a message from one slice. So a short message of several slices is
// first copied into a buffer, the stage, which lets it take the uniform path. Go
// clears a buffer before its use, so a pass takes the smallest of these sizes that
// is enough.
const (
	smallStage  = 2 << 10
	mediumStage = 6 << 10
	largeStage  = stagedBytes + kernel.MaxLanes*kernel.MaxBlockSize

	// stagedBytes is the most that one group of staged messages may take. The rest of
	// the large stage holds a block for each of the scheduler's lanes.
	stagedBytes = 16 << 10
)

// run does the pass.
func (p *pass) run() {
	switch blocks, isUniform := p.uniformBlocks(); {
	case p.joined() && p.joinsOnlyFirstBlock():
		p.hashFirstBlocksThenRests()
	case p.joined():
		p.runJoined(blocks, isUniform)
	case isUniform:
		p.hashRun(run{first: 0, end: p.count, blocks: blocks, sameLengths: p.shortest == p.longest}, nil)
	default:
		p.sortAndSchedule(nil)
	}
}

// uniformBlocks reports whether all the messages are known to suit the uniform path
// as one run, which reads them in order. If so, it returns the blocks of each.
func (p *pass) uniformBlocks() (blocks int, ok bool) {
	blocks = p.blocks(p.longest)
	return blocks, blocks == p.blocks(p.shortest) && blocks > 0 && blocks <= p.maxUniformBlocks()
}

// runJoined is run for messages of several slices. Its arguments are the results of
// [pass.uniformBlocks].
func (p *pass) runJoined(blocks int, isUniform bool) {
	group, blockSize := min(p.count, p.groupSize()), p.alg.BlockSize()
	need := p.schedulerStageSize()
	switch {
	case isUniform:
		need = group * blocks * blockSize
		if p.count > 2*maxSlots {
			need = max(need, mediumStage) // So many messages repay the clearing of more slots.
		}
	case p.blocks(p.shortest) <= p.maxUniformBlocks():
		// Some messages are staged. A group of them is no longer than all the messages
		// together, and each has less than two blocks of padding.
		need += int(min(stagedBytes, uint64(group)*min(p.longest, stagedBytes), p.total)) + group*2*blockSize
		need = min(need, largeStage)
	}
	switch {
	case need <= smallStage:
		p.runWithSmallStage()
	case need <= mediumStage:
		p.runWithMediumStage()
	default:
		p.runWithLargeStage()
	}
}

//go:noinline
func (p *pass) runWithSmallStage() { p.runWithStage(make([]byte, smallStage)) }

//go:noinline
func (p *pass) runWithMediumStage() { p.runWithStage(make([]byte, mediumStage)) }

//go:noinline
func (p *pass) runWithLargeStage() { p.runWithStage(make([]byte, largeStage)) }

func (p *pass) runWithStage(stage []byte) {
	if blocks, ok := p.uniformBlocks(); ok {
		p.hashRun(run{first: 0, end: p.count, blocks: blocks, sameLengths: p.shortest == p.longest}, stage)
	} else {
		p.sortAndSchedule(stage)
	}
}

// groupSize returns the number of messages that the uniform path collects for one
// call of a kernel, when it must copy or gather them.
func (p *pass) groupSize() int { return max(16, p.alg.Lanes()) }

// blocks returns the number of blocks that the pass compresses for a message of the
// given length.
func (p *pass) blocks(length uint64) int {
	if p.goal == advanceStates {
		return p.alg.WholeBlocks(int(min(length, longestCounted)))
	}
	return p.paddedBlocks(length)
}

// start returns the lane from which message i starts.
func (p *pass) start(i int) *kernel.Lane { return &p.starts[min(i, len(p.starts)-1)] }

// deliver stores the last state of message i where the pass's goal wants it. state
// has room for a whole [kernel.State].
func (p *pass) deliver(i int, state []byte) {
	if p.goal == advanceStates {
		p.starts[i].State = kernel.State(state)
		return
	}
	// A digest has 20 to 64 bytes. These moves, which may overlap, take less time than
	// a call of the built-in copy.
	size := p.alg.Size()
	out := p.out[i*size:][:size]
	if size > 32 {
		*(*[32]byte)(out) = [32]byte(state)
		move16(out[size-32:], state[size-32:])
	} else {
		move16(out, state)
	}
	move16(out[size-16:], state[size-16:])
}

func move16(dst, src []byte) { *(*[16]byte)(dst) = [16]byte(src) }
