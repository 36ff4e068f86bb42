package main

import (
	"bytes"
	"encoding/binary"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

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
					orRow(block[i], row) // the SHA-NI core leaves zeros past the state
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
				const spareRegisters = 4
				last, held := make([][]Op, width), width*a.stateRows() <= spareRegisters
				for lane := range last {
					last[lane] = u(lane)
					for i := 0; held && i < a.stateRows(); i++ {
						last[lane][i] = copyRow(last[lane][i])
					}
				}

				// steps counts down from an even number, so the odd ones are outer hashes.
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
