//go:build !race

package kernel

// Without the race detector these functions do nothing. See race.go.

func raceRead([]byte)                                                 {}
func raceWrite([]byte)                                                {}
func raceStream([]byte, *State, []byte)                               {}
func raceLanes(Algorithm, destination, []byte, []Lane, [][]byte, int) {}
