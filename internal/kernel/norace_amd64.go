//go:build !race && gc && !purego && !noasm

package kernel

func raceRead([]byte)                                {}
func raceWrite([]byte)                               {}
func raceCompress(Algorithm, []byte, *State, []byte) {}
func raceLanes(Algorithm, []Lane, [][]byte, int)     {}
