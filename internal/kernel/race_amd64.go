//go:build race && gc && !purego && !noasm && !hashcore_stdlib

package kernel

import (
	"runtime"
	"unsafe"
)

// The race detector cannot see into assembly, so the dispatch functions tell it
// which of the caller's memory a kernel reads and writes. Its interface takes
// unsafe pointers.

func raceRead(inputs ...[]byte) {
	for _, b := range inputs {
		if len(b) > 0 {
			runtime.RaceReadRange(unsafe.Pointer(&b[0]), len(b))
		}
	}
}

func raceWrite(b []byte) { runtime.RaceWriteRange(unsafe.Pointer(&b[0]), len(b)) }

func raceCompress(out []byte, in *State, msg []byte) {
	raceRead(msg, in[:len(out)])
	raceWrite(out)
}

func raceLanes(a Algorithm, lanes []Lane, msgs [][]byte, blocks int) {
	for i := range lanes {
		input := lanes[i].input(msgs)
		raceRead(input[:min(len(input), blocks*a.BlockSize())])
	}
}
