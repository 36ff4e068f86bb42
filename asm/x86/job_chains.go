package x86

import (
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// chainsJob runs PBKDF2's inner loop (RFC 8018, section 5.2), with a key for each lane.
// HMAC's inner and outer hash are the same step here: pad the last digest, and compress
// it into one of the key's two states. So the loop has one step, and the two states take
// turns. The parameter steps counts down from an even number, so it is odd during an
// outer hash.
func chainsJob(k kernel, c compressor) {
	if v, ok := c.(*vectorCompressor); ok {
		chainsInVectors(v)
	} else {
		chainsInRows(k, c)
	}
}

// chains finds the fields of the kernel.Chains that base points to.
type chains struct{ base Register }

// shared returns a field that serves all lanes.
func (c chains) shared(field string) Mem {
	return memoryOf(Param("c").Dereference(c.base).Field(field))
}

// of returns a field of one lane's Chain, given the names on the path to it.
func (c chains) of(lane int, path ...string) Mem {
	component := Param("c").Dereference(c.base).Field("Lanes").Index(lane)
	for _, field := range path {
		component = component.Field(field)
	}
	return memoryOf(component)
}

// keyOffset returns a register that holds zero during an inner hash, and outerOffset
// during an outer hash.
func keyOffset(steps Mem, outerOffset int) Register {
	offset := inRegister(steps)
	ANDQ(U8(1), offset)
	IMUL3Q(U32(outerOffset), offset, offset)
	return offset
}

// afterOuterHash runs body only if the step that has just run was an outer hash, which
// ends an iteration.
func afterOuterHash(steps Mem, body func()) {
	wasInner := newLabel("wasInner")
	TESTQ(U32(1), steps)
	JZ(wasInner)
	body()
	placeLabel(wasInner)
}

// chainsInRows is the Chains job for any compressor. Each step takes the digests out of
// the compressor as rows, and passes them back as the next blocks.
func chainsInRows(k kernel, c compressor) {
	all, steps := chains{param("c")}, memoryOf(Param("steps"))
	keep, padding := rowsAt(all.shared("keep"), k.StateRows()), rowsAt(all.shared("padding"), k.BlockRows())
	u := func(lane int) []Op { return rowsAt(all.of(lane, "U"), k.StateRows()) }

	// The last digests stay in registers if the compressor leaves enough, and otherwise in U.
	const spareRegisters = 4
	digests, inRegisters := make([][]Op, k.lanes), k.lanes*k.StateRows() <= spareRegisters
	for lane := range digests {
		digests[lane] = u(lane)
		for i := 0; inRegisters && i < k.StateRows(); i++ {
			digests[lane][i] = k.copyRow(digests[lane][i])
		}
	}

	countDown(steps, func() {
		// During an outer hash, keys is shifted so that its Inner is the real Outer.
		keys := chains{keyOffset(steps, all.of(0, "Pads", "Outer").Disp-all.of(0, "Pads", "Inner").Disp)}
		ADDQ(all.base, keys.base)
		c.setState(func(lane int) Mem { return keys.of(lane, "Pads", "Inner") })
		c.compress(func(lane int) []Op { return slices.Concat(digests[lane], padding[k.StateRows():]) })
		Load(Param("c"), all.base) // again, because a scalarCompressor needs every general register
		c.getState(func(lane, i int, row VecVirtual) {
			if (i+1)*rowSize > k.MinDigest { // the digest may end within this row
				k.update(and, k.copyRow(keep[i]), row)
				k.update(or, k.copyRow(padding[i]), row)
			}
			k.move(row, digests[lane][i])
		})
		afterOuterHash(steps, func() {
			for lane := range digests {
				for i, t := range rowsAt(all.of(lane, "T"), k.StateRows()) {
					x := k.copyRow(digests[lane][i])
					if inRegisters {
						k.move(x, u(lane)[i])
					}
					k.update(xor, k.copyRow(t), x)
					k.move(x, t)
				}
			}
		})
	})
}

// chainsInVectors is the Chains job for a vectorCompressor. It transposes all inputs once.
// The loop needs no transposing, because the words of a state are those of the next block.
func chainsInVectors(v *vectorCompressor) {
	all, steps := chains{param("c")}, memoryOf(Param("steps"))
	stateBytes := v.StateWords * v.vectorBytes
	stack, used := v.newAlignedStack((3*len(v.groups)+1)*stateBytes+16*v.vectorBytes).base(), 0
	// transposed gathers words of each of g's lanes, and returns their stack slots.
	transposed := func(g *laneGroup, words int, from func(lane int) Mem) (slots []Op) {
		g.gather(words, func(lane int) []Op { return rowsAt(from(lane), v.BlockRows()) }, func(_ int, x Op) {
			slots = append(slots, at(stack).Offset(used))
			v.store(x, at(stack).Offset(used))
			used += v.vectorBytes
		})
		return slots
	}
	inner, t := map[*laneGroup][]Op{}, map[*laneGroup][]Op{}
	for _, g := range v.groups {
		inner[g] = transposed(g, v.StateWords, func(lane int) Mem { return all.of(lane, "Pads", "Inner") })
		transposed(g, v.StateWords, func(lane int) Mem { return all.of(lane, "Pads", "Outer") }) // stateBytes further on
		t[g] = transposed(g, v.StateWords, func(lane int) Mem { return all.of(lane, "T") })
	}
	keep := transposed(v.groups[0], v.StateWords, func(int) Mem { return all.shared("keep") })
	padding := transposed(v.groups[0], 16, func(int) Mem { return all.shared("padding") })
	v.setState(func(lane int) Mem { return all.of(lane, "U") })

	countDown(steps, func() {
		for _, g := range v.groups {
			for i, word := range padding {
				switch {
				case (i+1)*v.WordSize <= v.MinDigest:
					g.setW(i, v.copy(g.state[i]))
				case i < v.StateWords:
					g.setW(i, v.bitwise(or, v.and(g.state[i], keep[i]), word))
				default:
					g.setW(i, v.copy(word))
				}
			}
		}
		key := keyOffset(steps, stateBytes)
		for _, g := range v.groups {
			for i, x := range g.state {
				v.store(inner[g][i].(Mem).Idx(key, 1), x)
			}
		}
		v.updateState(nil)
		afterOuterHash(steps, func() {
			for _, g := range v.groups {
				for i, x := range g.state {
					v.store(v.xor(x, t[g][i]), t[g][i])
				}
			}
		})
	})

	for _, g := range v.groups {
		g.scatter(g.state, func(lane, i int, row VecVirtual) { v.storeStateRow(row, i, all.of(lane, "U")) })
		g.scatter(t[g], func(lane, i int, row VecVirtual) { v.storeStateRow(row, i, all.of(lane, "T")) })
	}
}
