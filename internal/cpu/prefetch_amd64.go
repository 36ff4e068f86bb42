//go:build gc && !purego && !noasm

package cpu

// Prefetch asks the CPU to bring into its cache the last byte of each of msgs, and the given
// number of cache lines from its start. lines must be at least one. The lines may reach past
// the end of a message, since a prefetch cannot fault.
func Prefetch(msgs [][]byte, lines int) {
	if len(msgs) > 0 {
		prefetch(msgs, lines)
	}
}
