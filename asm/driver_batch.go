package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// lanesKernel advances several messages by the same number of blocks.
func lanesKernel(a *algorithm, isa string, variants []variant) {
	function(a.name+"Lanes"+isa, "func(lanes *[MaxLanes]Lane, n int, msgs [][]byte, blocks int)",
		"compresses the next blocks of each of the first n lanes.", func() {
			byWidth(variants, func(c core, width, fewest int) {
				field := laneFields(fewest)
				feeds := make([]feed, width)
				for i := range feeds {
					feeds[i] = laneFeed(a, field(i), width)
				}
				state := func(lane int) Mem { return field(lane)("State") }
				c.setState(state)
				c.absorb(feeds, param("blocks"))
				dst := perLane(width, state)
				c.getState(func(lane, i int, row VecVirtual) { a.storeStateRow(row, i, dst[lane]) })
			})
		})
}

// laneFields returns a way to address the fields of each Lane. A lane that may
// be idle repeats the last one that is not: it reads what that lane reads and
// writes the same result, so it needs no mask and no dummy input.
func laneFields(fewest int) func(lane int) func(name string) Mem {
	lanes := Param("lanes").Dereference(RAX)
	offset := func(lane int, name string) int { return resolve(lanes.Index(lane).Field(name)).Disp }
	return func(lane int) func(string) Mem {
		base, known := param("lanes"), lane
		if lane >= fewest {
			last, index := param("n"), fetch(U32(lane))
			DECQ(last)
			CMPQ(last, index)
			CMOVQLT(last, index)
			IMUL3Q(U32(offset(1, "State")), index, index)
			ADDQ(index, base)
			known = 0
		}
		return func(name string) Mem { return at(base).Offset(offset(known, name)) }
	}
}

// laneFeed finds a lane's input, in the batch or in its own stage.
func laneFeed(a *algorithm, field func(string) Mem, width int) feed {
	next, index, staged := address(field("Stage")), fetch(field("Msg")), newLabel("staged")
	TESTQ(index, index)
	JLT(staged)
	LEAQ(Mem{Base: index, Index: index, Scale: 2}, index) // a slice is three words
	MOVQ(Mem{Base: Load(Param("msgs").Base(), GP64()), Index: index, Scale: 8}, next)
	place(staged)
	ADDQ(field("Pos"), next)
	left := fetch(field("End"))
	SUBQ(field("Pos"), left)
	return feedOf(width, a, next, left, fetch(field("Bits")))
}

// feedOf returns one of so many feeds, on the stack as far as they would crowd
// the general registers.
func feedOf(width int, a *algorithm, next, left, bits Register) feed {
	f := feed{a, next, left, spill(bits)}
	if width > 2 {
		f.left = spill(left)
	}
	if width > 4 {
		f.next = spill(next)
	}
	return f
}

// lockstepKernel hashes whole messages that take the same number of blocks.
// They end together, so they need no scheduler between one group and the next.
// n must be exactly the width of a variant, and len(msgs) a multiple of it above zero.
func lockstepKernel(a *algorithm, isa string, variants []variant) {
	const sliceSize = 24
	function(a.name+"Lockstep"+isa, "func(out *byte, in *State, before uint64, msgs [][]byte, n, blocks int, last *Schedule)",
		"hashes msgs, n at a time: so many blocks of each and then, for SHA-256, last if not nil.", func() {
			out, msgs := spill(param("out")), spill(Load(Param("msgs").Base(), GP64()))
			count := spill(Load(Param("msgs").Len(), GP64()))
			byWidth(variants, func(c core, width, _ int) {
				group := here("group")
				in := param("in")
				c.setState(func(int) Mem { return at(in) })
				feeds, headers := make([]feed, width), at(fetch(msgs))
				for i := range feeds {
					next, left, bits := fetch(headers.Offset(i*sliceSize)), fetch(headers.Offset(i*sliceSize+8)), param("before")
					ADDQ(left, bits)
					SHLQ(U8(3), bits)
					feeds[i] = feedOf(width, a, next, left, bits)
				}
				c.absorb(feeds, param("blocks"))
				if a == sha256 {
					last, none := param("last"), newLabel("none")
					TESTQ(last, last)
					JZ(none)
					c.(scheduledCore).compressScheduled(last)
					place(none)
				}
				a.storeStates(c, fetch(out))
				ADDQ(U32(width*a.stateSize()), out)
				ADDQ(U32(width*sliceSize), msgs)
				SUBQ(U8(width), count)
				JNZ(group)
			})
		})
}

// pairsKernel hashes 64-byte messages, whose second block is always the same.
func pairsKernel(a *algorithm, isa string, v variant) {
	function(a.name+"Pairs"+isa, "func(dst, src *byte, iv *State, last *Schedule, groups int)",
		fmt.Sprintf("hashes groups of %d messages of 64 bytes.", v.lanes), func() {
			c := v.core().(scheduledCore)
			dst, src, iv := param("dst"), param("src"), param("iv")
			countDown(param("groups"), func() {
				c.setState(func(int) Mem { return at(iv) })
				c.compress(func(lane int) []Op { return rowsAt(at(src).Offset(lane*a.blockSize()), a.blockRows()) })
				c.compressScheduled(param("last"))
				a.storeStates(c, dst)
				ADDQ(U32(v.lanes*a.blockSize()), src)
				ADDQ(U32(v.lanes*a.stateSize()), dst)
			})
			leave()
		})
}
