// Package kernel runs the compression functions, on the kernels that the
// dispatch table names. It pads, but it does not buffer.
//
// The files gen_* come from asm/. Each kernel there has a twin in plain Go, in
// portable.go, which is also the statement of what it does.
package kernel

import "github.com/hashcore/hashcore"

// maxRun bounds the bytes that one call into assembly takes in. The runtime
// cannot stop a goroutine in assembly, and in an enclave it cannot stop one in
// Go either, except at a function's stack check. So long work is a loop around
// a dispatch function, and those are never inlined.
const maxRun = 64 << 10

// Blocks compresses p, a whole number of blocks, into s.
func Blocks(a Algorithm, s *State, p []byte) {
	for len(p) > 0 {
		n := min(len(p), maxRun)
		compress(a, s[:], s, p[:n], a.WholeBlocks(n), 0)
		p = p[n:]
	}
}

// Sum writes the digest of msg to out, which is a.Size() long and may overlap it.
func Sum(a Algorithm, out, msg []byte) {
	switch {
	case len(msg) > maxRun:
		Finish(a, out, a.IV(), msg, uint64(len(msg)))
	case hasStdlib && a.single() == hashcore.Stdlib:
		stdlibSum(a, out, msg)
	case len(out) == a.StateSize():
		compress(a, out, a.IV(), msg, a.PaddedBlocks(len(msg)), uint64(len(msg))<<3)
	default:
		Finish(a, out, a.IV(), msg, uint64(len(msg)))
	}
}

// Finish writes to out the digest of a message of total bytes, whose first
// blocks gave the state in and whose remainder is rest. It leaves in alone.
// out is a.Size() long and may overlap rest.
func Finish(a Algorithm, out []byte, in *State, rest []byte, total uint64) {
	if len(rest) <= maxRun && len(out) == a.StateSize() {
		compress(a, out, in, rest, a.PaddedBlocks(len(rest)), total<<3)
		return
	}
	var s State
	for len(rest) > maxRun {
		compress(a, s[:], in, rest[:maxRun], a.WholeBlocks(maxRun), 0)
		in, rest = &s, rest[maxRun:]
	}
	compress(a, s[:], in, rest, a.PaddedBlocks(len(rest)), total<<3)
	copy(out, s[:])
}
