//go:build race

package kernel

import (
	"runtime"
	"unsafe"
)

// The race detector cannot see into assembly, so the switches call these functions
// to tell it which of the caller's memory a kernel reads and writes. The detector's
// interface takes unsafe pointers.

func raceRead(b []byte) {
	if len(b) > 0 {
		runtime.RaceReadRange(unsafe.Pointer(&b[0]), len(b))
	}
}

func raceWrite(b []byte) { runtime.RaceWriteRange(unsafe.Pointer(&b[0]), len(b)) }

func raceStream(out []byte, state *State, msg []byte) {
	raceRead(msg)
	raceRead(state[:len(out)])
	raceWrite(out)
}

func raceLanes(a Algorithm, to destination, out []byte, lanes []Lane, msgs [][]byte, blocks int) {
	for i, msg := range msgs {
		rest := msg[min(lanes[min(i, len(lanes)-1)].Offset, len(msg)):]
		raceRead(rest[:min(len(rest), blocks*a.BlockSize())])
	}
	if to == toOutput {
		raceWrite(out[:len(msgs)*a.StateSize()])
	}
}
