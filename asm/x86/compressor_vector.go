package x86

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"

	"github.com/hashcore/hashcore/asm/spec"
)

// A vectorCompressor runs the standard's algorithm with a vector in place of every
// word. Element i of each vector belongs to lane i of a group.
//
// A kernel with more lanes than a vector has elements has several groups, and
// alternates between them round by round. That pays on a CPU such as Zen 5, where
// one group spends a third of its time waiting for its own results.
type vectorCompressor struct {
	simd
	groups []*laneGroup
}

// vectorRounds has a function for each algorithm that emits all rounds of a block on the
// vars of each group. Each group has its block in w(0) to w(15), unless wk is not nil.
// Then wk points to W[t]+K[t] of a block that is the same in all lanes.
var vectorRounds = map[*spec.Algorithm]func(v *vectorCompressor, wk Register){
	spec.SHA1: sha1Vector, spec.SHA256: sha2Vector, spec.SHA512: sha2Vector,
}

// A laneGroup is as many lanes as a vector has elements.
type laneGroup struct {
	simd
	firstLane int // the kernel's lane that is in element 0

	state []Op   // the state between blocks
	vars  []Op   // the working variables during the rounds, always in registers
	words [16]Op // the last sixteen words of the schedule
	stack Mem    // room for those words, and then for the state

	// A single group keeps its state in registers between blocks, and with AVX-512 its
	// schedule too. Several groups need the registers for their working variables.
	stateOnStack, scheduleOnStack bool
}

func newVectorCompressor(k kernel) compressor {
	v := &vectorCompressor{simd: simd{k}}
	groupCount, groupBytes := k.lanes/v.elements(), (16+k.StateWords)*k.vectorBytes
	stack := at(k.newAlignedStack(groupCount * groupBytes).base())
	for i := range groupCount {
		v.groups = append(v.groups, &laneGroup{
			simd: v.simd, firstLane: i * v.elements(), stack: stack.Offset(i * groupBytes),
			stateOnStack: groupCount > 1, scheduleOnStack: groupCount > 1 || k.encoding != evex,
		})
	}
	return v
}

func (v *vectorCompressor) setState(from func(lane int) Mem) {
	for _, g := range v.groups {
		g.setState(from)
	}
}

func (v *vectorCompressor) getState(to func(lane, i int, row VecVirtual)) {
	for _, g := range v.groups {
		g.scatter(g.state, to)
	}
}

// compressMessages compresses count blocks of each lane's message. All lanes share
// one offset, so a lane costs only one load a block until some message runs short.
func (v *vectorCompressor) compressMessages(r laneRecords, count Register, ahead lookahead) {
	offset := inRegister(U32(0))
	lastWholeOffset := onStack(inRegister(I32(-1)))
	countDown(count, func() {
		located := newLabel("located")
		CMPQ(offset, lastWholeOffset)
		JLE(located)
		r.locateBlocks(offset, lastWholeOffset)
		placeLabel(located)
		block := func(lane int) Mem { return at(inRegister(r.of(lane).blockBase)).Idx(offset, 1) }
		v.loadBlocks(func(lane int) []Op { return rowsAt(block(lane), v.BlockRows()) })
		ahead.prefetch(offset)
		ADDQ(U32(v.BlockSize()), offset)
		v.prefetch(block)
		v.updateState(nil)
	})
}

// prefetch asks for the next block of the eight lanes that loadBlocks reads first.
// The CPU does not keep up with so many streams by itself: on Ice Lake, messages that
// are not in its cache gain a third. More than eight would evict one another from the
// first-level cache when they lie a multiple of 4 KiB apart, so the lanes of any further
// group are asked only into the second level. A prefetch past the end cannot fault.
func (v *vectorCompressor) prefetch(block func(lane int) Mem) {
	const nearLanes = 8
	for lane := v.elements(); lane < v.lanes; lane++ {
		v.prefetchBlock(PREFETCHT1, block(lane))
	}
	for lane := range v.elements() {
		if lane%v.RowWords()*v.elements() < nearLanes*v.RowWords() {
			v.prefetchBlock(PREFETCHT0, block(lane))
		}
	}
}

func (v *vectorCompressor) compress(block func(lane int) []Op) {
	v.loadBlocks(block)
	v.updateState(nil)
}

func (v *vectorCompressor) compressScheduled(wk Register) { v.updateState(wk) }

// loadBlocks begins each group's schedule with the block of each of its lanes.
func (v *vectorCompressor) loadBlocks(block func(lane int) []Op) {
	for _, g := range v.groups {
		g.gather(16, block, g.setW)
	}
}

// updateState runs the rounds, and adds the state from before them to their result.
func (v *vectorCompressor) updateState(wk Register) {
	for _, g := range v.groups {
		g.vars = nil
		for i, x := range g.state {
			if !g.stateOnStack {
				v.store(x, g.stateSlot(i))
			}
			g.vars = append(g.vars, v.load(x))
		}
	}
	vectorRounds[v.Algorithm](v, wk)
	for _, g := range v.groups {
		for i, x := range g.vars {
			v.addTo(g.state[i], x, g.stateSlot(i))
		}
	}
}

// stateSlot returns the place on the stack for word i of the state.
func (g *laneGroup) stateSlot(i int) Mem { return g.stack.Offset((16 + i) * g.vectorBytes) }

// w returns the word W[t] of the schedule, which must be among the last sixteen.
func (g *laneGroup) w(t int) Op { return g.words[t%16] }

// setW makes the register x the word W[t]. The rounds may overwrite x.
func (g *laneGroup) setW(t int, x Op) {
	if g.scheduleOnStack {
		slot := g.stack.Offset(t % 16 * g.vectorBytes)
		g.store(x, slot)
		x = slot
	}
	g.words[t%16] = x
}

// setState loads the state of each of g's lanes from the address that from returns.
func (g *laneGroup) setState(from func(lane int) Mem) {
	g.state = make([]Op, g.StateWords)
	g.gather(g.StateWords, func(lane int) []Op { return rowsAt(from(lane), g.StateRows()) }, func(i int, x Op) {
		if g.stateOnStack {
			g.store(x, g.stateSlot(i))
			x = g.stateSlot(i)
		}
		g.state[i] = x
	})
}
