//go:build !race && gc && !purego && !noasm && !hashcore_stdlib

package kernel

func raceRead(...[]byte)                         {}
func raceWrite([]byte)                           {}
func raceCompress([]byte, *State, []byte)        {}
func raceLanes(Algorithm, []Lane, [][]byte, int) {}
