//go:build !race

package hashtest

// RaceDetector reports whether the program was built with -race.
const RaceDetector = false
