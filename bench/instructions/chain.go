package main

// depths holds, for each vector register, the length of the chain of dependent instructions
// that made its value. A load starts a new chain.
type depths [32]int

// execute follows one instruction, and returns the length of the chain that it
// ends. It knows the forms that SHA kernels use in their loops.
func (depth *depths) execute(word uint32) int {
	is := func(mask, value uint32) bool { return word&mask == value }
	d, n, m := word&31, word>>5&31, word>>16&31
	var inputs int
	switch {
	case is(0xbf400000, 0x0c400000): // LD1 of whole registers
		count := [16]uint32{0b0111: 1, 0b1010: 2, 0b0110: 3, 0b0010: 4}[word>>12&15]
		for i := range count {
			depth[(d+i)%32] = 0
		}
		return 0
	case is(0x3e400000, 0x2c400000): // LDP
		depth[d], depth[word>>10&31] = 0, 0
		return 0
	case is(0x3e000000, 0x3c000000) && word>>22&1 == 1, is(0x9ff80400, 0x0f000400): // LDR, MOVI
		depth[d] = 0
		return 0
	case !is(0x0e000000, 0x0e000000), is(0xbfe0cc00, 0x0e000c00), is(0x7f20fc00, 0x1e200000):
		return 0 // no vector instruction, or one to or from a general register
	case is(0xffe08c00, 0x5e000000), is(0xffe0f000, 0xce608000): // SHA with three operands
		inputs = max(depth[d], depth[n], depth[m])
	case is(0xffffcc00, 0x5e280800) && word>>12&3 != 0, is(0xfffffc00, 0xcec08000): // SHA with two operands, except SHA1H
		inputs = max(depth[d], depth[n])
	case is(0x9f200400, 0x0e200400), is(0xbfe08400, 0x2e000000): // ADD, MOV and the like; EXT
		inputs = max(depth[n], depth[m])
	default: // REV, DUP, SHA1H
		inputs = depth[n]
	}
	depth[d] = inputs + 1
	return depth[d]
}
