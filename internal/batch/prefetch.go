package batch

import "github.com/hashcore/hashcore/internal/cpu"

// Real messages are often in no cache, and the CPU cannot guess where the next one starts.
// While a kernel hashes one group, it prefetches the next group of a run. But the CPU stops
// at a prefetch until it has translated the address, so Go code first touches the two ends
// of many messages at once, whose translations then overlap.

// minPrefetchedBlocks is the fewest blocks in a message whose two ends the uniform path
// touches. Shorter messages that are in the cache would lose more than 3% by it.
const minPrefetchedBlocks = 4

// prefetchFrom prefetches the starts of some messages from number first on, and returns the
// number of the next one. It is for messages that a kernel cannot prefetch for itself.
func (m *messages) prefetchFrom(first int) (next int) {
	// Each message and each line costs a few cycles even if it is in the cache. These limits
	// keep that below 3% of the time for hashing.
	const count, minLines, maxLines, lineSize = 32, 2, 6, 64
	if m.layout == inChunks || m.count <= m.alg.Lanes() {
		return m.count // The CPU follows chunks by itself, and a kernel reads one group at once.
	}
	lines := int(min(maxLines, m.total/(lineSize*uint64(m.count))))
	if lines < minLines {
		return m.count
	}
	next = first + min(count, m.count-first)
	cpu.Prefetch(m.parts[len(m.parts)-1][first:next], lines)
	return next
}
