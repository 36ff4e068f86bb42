package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"log"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A core keeps the states of its lanes in registers and compresses blocks into
// them. How words are laid out in those registers is its own business.
type core interface {
	// setState loads each lane's state from memory.
	setState(from func(lane int) Mem)
	// getState hands over each row of each lane's state.
	getState(to func(lane, i int, row VecVirtual))
	// compress takes in one block a lane, given as rows in memory or registers.
	compress(block func(lane int) []Op)
	// absorb takes in count blocks from each lane's feed. It uses count up.
	absorb(feeds []feed, count Register)
}

// A scheduledCore can also take a SHA-256 block that is the same in all lanes,
// as the address of its W[t]+K[t].
type scheduledCore interface {
	core
	compressScheduled(wk Register)
}

// streamKernel is the whole of hashing one message, short or long.
func streamKernel(a *algorithm, isa string, v variant) {
	function(a.name+isa, "func(out *byte, in *State, msg []byte, before uint64)",
		"compresses msg into in, giving out. It pads msg unless before is odd.", func() {
			c := v.core()
			a.absorbMessage(c)
			a.storeStates(c, param("out"))
			leave()
		})
}

// absorbMessage takes c from the parameter in through the parameter msg.
func (a *algorithm) absorbMessage(c core) {
	in, msg := param("in"), Param("msg")
	c.setState(func(int) Mem { return at(in) })
	next, left, bits := Load(msg.Base(), GP64()), Load(msg.Len(), GP64()), param("before")
	blocks := address(at(left).Offset(a.blockSize() + a.lengthSize()))
	TESTQ(U32(1), bits)
	CMOVQNE(left, blocks)
	SHRQ(U8(a.blockShift()), blocks)
	ADDQ(left, bits)
	SHLQ(U8(3), bits)
	c.absorb([]feed{{a, next, left, bits}}, blocks)
}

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
func lockstepKernel(a *algorithm, isa string, variants []variant) {
	const sliceSize = 24
	function(a.name+"Lockstep"+isa, "func(out *byte, in *State, before uint64, msgs [][]byte, n, blocks int, last *Schedule)",
		"hashes msgs, n at a time: so many blocks of each and then last, if not nil.", func() {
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

// storeStates writes the states of all lanes one after another.
func (a *algorithm) storeStates(c core, out Register) {
	c.getState(func(lane, i int, row VecVirtual) { a.storeStateRow(row, i, at(out).Offset(lane*a.stateSize())) })
}

// macKernel is the end of an HMAC whose digest is the whole state: the inner
// digest goes into the outer hash without leaving the registers.
func macKernel(a *algorithm, isa string, v variant) {
	function(a.name+"MAC"+isa, "func(out *byte, in, outer *State, msg []byte, before uint64)",
		"is "+a.name+isa+", and then hashes the digest from outer.", func() {
			c := v.core()
			a.absorbMessage(c)

			padded := make([]byte, a.blockSize())
			padded[a.stateSize()] = 0x80
			binary.BigEndian.PutUint64(padded[len(padded)-8:], uint64(8*(a.blockSize()+a.stateSize())))
			block := rowsAt(table("paddedDigest", padded), a.blockRows())
			c.getState(func(_, i int, row VecVirtual) {
				if (i+1)*rowSize > a.stateSize() {
					orRow(block[i], row)
				}
				block[i] = row
			})
			outer := param("outer")
			c.setState(func(int) Mem { return at(outer) })
			c.compress(func(int) []Op { return block })
			a.storeStates(c, param("out"))
			leave()
		})
}

// padsKernel absorbs HMAC's two key blocks side by side.
func padsKernel(a *algorithm, isa string, v variant) {
	function(a.name+"Pads"+isa, "func(out *Pads, iv *State, key []byte)",
		"absorbs HMAC's two blocks for a key of at most one block.", func() {
			key := Param("key")
			inner := feed{a, Load(key.Base(), GP64()), Load(key.Len(), GP64()), nil}.inRegisters()
			outer := make([]Op, len(inner))
			for i, row := range inner {
				outer[i] = copyRow(row)
				xorRow(table("ipad", bytes.Repeat([]byte{0x36}, rowSize)), inner[i])
				xorRow(table("opad", bytes.Repeat([]byte{0x5c}, rowSize)), outer[i])
			}
			c, iv := v.core(), param("iv")
			c.setState(func(int) Mem { return at(iv) })
			c.compress(func(lane int) []Op { return [][]Op{inner, outer}[lane] })
			out := Dereference(Param("out"))
			c.getState(func(lane, i int, row VecVirtual) {
				a.storeStateRow(row, i, resolve(out.Field([]string{"Inner", "Outer"}[lane])))
			})
			leave()
		})
}

// chainsKernel is PBKDF2's inner loop (RFC 8018, section 5.2). HMAC's two
// hashes are the same step here: compress the last digest, padded, into a key
// state. So the loop has one step, and the two key states take turns.
func chainsKernel(a *algorithm, isa string, variants []variant) {
	function(a.name+"Chains"+isa, "func(c *Chains, n, steps int)",
		"advances the first n chains by steps hashes, two an iteration.", func() {
			byWidth(variants, func(c core, width, _ int) {
				// The scalar core needs every general register, so the pointer
				// is loaded again after each compression.
				base := param("c")
				chains := Param("c").Dereference(base)
				rows := func(c gotypes.Component) []Op { return rowsAt(resolve(c), a.blockRows()) }
				keep, padding := rows(chains.Field("keep")), rows(chains.Field("padding"))
				u := func(lane int) []Op { return rows(chains.Field("U").Index(lane))[:a.stateRows()] }

				// The last digest stays in registers if the core leaves enough.
				last, held := make([][]Op, width), width*a.stateRows() <= 4
				for lane := range last {
					last[lane] = u(lane)
					for i := 0; held && i < a.stateRows(); i++ {
						last[lane][i] = copyRow(last[lane][i])
					}
				}

				steps := spill(param("steps"))
				countDown(steps, func() {
					key := address(resolve(chains.Field("Pads").Field("Inner")))
					outer := address(resolve(chains.Field("Pads").Field("Outer")))
					TESTQ(U32(1), steps)
					CMOVQNE(outer, key)
					c.setState(func(int) Mem { return at(key) })
					c.compress(func(lane int) []Op { return slices.Concat(last[lane], padding[a.stateRows():]) })
					Load(Param("c"), base)
					c.getState(func(lane, i int, row VecVirtual) {
						if (i+1)*rowSize > a.minDigest {
							andRow(copyRow(keep[i]), row)
							orRow(copyRow(padding[i]), row)
						}
						moveRow(row, last[lane][i])
					})

					halfway := newLabel("halfway")
					TESTQ(U32(1), steps)
					JZ(halfway)
					for lane := range last {
						for i, t := range rows(chains.Field("T").Index(lane))[:a.stateRows()] {
							x := copyRow(last[lane][i])
							if held {
								moveRow(x, u(lane)[i])
							}
							xorRow(copyRow(t), x)
							moveRow(x, t)
						}
					}
					place(halfway)
				})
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

// byWidth emits body once for each variant, and takes the narrowest that has
// room for the kernel's parameter n. At least fewest of its lanes are busy.
func byWidth(variants []variant, body func(c core, width, fewest int)) {
	fewest := 1
	for i, v := range variants {
		wider := newLabel("wider")
		if i < len(variants)-1 {
			CMPQ(resolve(Param("n")), U8(v.lanes))
			JGT(wider)
		}
		Commentf("Width %d", v.lanes)
		body(v.core(), v.lanes, fewest)
		leave()
		if i < len(variants)-1 {
			place(wider)
		}
		fewest = v.lanes + 1
	}
}

// resolve returns the address of a parameter or a field, or of the first byte
// of an array.
func resolve(c gotypes.Component) Mem {
	basic, err := c.Resolve()
	if err != nil {
		basic, err = c.Index(0).Resolve()
	}
	if err != nil {
		log.Fatal(err)
	}
	return basic.Addr
}

// perLane collects f's result for each lane.
func perLane[T Mem | []Op](lanes int, f func(lane int) T) []T {
	all := make([]T, lanes)
	for lane := range all {
		all[lane] = f(lane)
	}
	return all
}
