//go:build (amd64 || arm64) && gc && !purego && !noasm

package kernel

import "unsafe"

// strides returns the arguments with which the assembly of the Lanes job walks over
// count messages: the address of the first result, the distance between two
// results, and the distance between two starting lanes. It also checks the lengths
// of out and lanes, which the assembly does not.
func strides(a Algorithm, to destination, out []byte, lanes []Lane, count int) (first *byte, outStride, laneStride int) {
	if len(lanes) > 1 || to == toLanes {
		_, laneStride = &lanes[count-1], int(unsafe.Sizeof(lanes[0]))
	}
	if to == toLanes {
		return &lanes[0].State[0], laneStride, laneStride
	}
	_ = &out[count*a.StateSize()-1]
	return &out[0], a.StateSize(), laneStride
}
