//go:build !(amd64 && gc && !purego && !noasm)

package cpu

// Prefetch does nothing in this build. See prefetch_amd64.go.
func Prefetch(msgs [][]byte, lines int) {}
