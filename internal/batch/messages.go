package batch

import "github.com/hashcore/hashcore/internal/kernel"

// A layout says how the messages of a batch lie in memory.
type layout uint8

const (
	inParts  layout = iota // message i is parts[0][i], parts[1][i] and so on
	inChunks               // message i is the i-th run of chunkSize bytes in chunks
)

// messages describes the input of a batch.
type messages struct {
	alg    kernel.Algorithm
	layout layout
	count  int
	lengths

	// buffered comes before every message. It is the end of a common prefix, and is
	// shorter than a block.
	buffered []byte

	parts     [][][]byte
	chunks    []byte // the last chunk may be shorter than chunkSize
	chunkSize int
}

// lengths sums up the lengths of a batch's messages. If the messages have several
// parts, shortest and longest are bounds: the sums of the extremes of each part.
type lengths struct {
	shortest, longest, total uint64
	changes                  int // how often a length differs from the one before
}

// equalLengths returns the lengths of count messages of the given length.
func equalLengths(count, length int) lengths {
	return lengths{shortest: uint64(length), longest: uint64(length), total: uint64(count) * uint64(length)}
}

// add accounts for a further part of every message.
func (l *lengths) add(part lengths) {
	l.shortest, l.longest, l.total = l.shortest+part.shortest, l.longest+part.longest, l.total+part.total
	l.changes += part.changes
}

// partCount returns the number of slices in a message, not counting buffered.
func (m *messages) partCount() int { return max(1, len(m.parts)) }

// part returns slice number p of message i.
func (m *messages) part(i, p int) []byte {
	if m.layout == inParts {
		return m.parts[p][i]
	}
	return m.chunk(i)
}

func (m *messages) chunk(i int) []byte {
	rest := m.chunks[i*m.chunkSize:]
	return rest[:min(len(rest), m.chunkSize)]
}

// joined reports whether a message consists of more than one slice.
func (m *messages) joined() bool { return len(m.buffered) > 0 || len(m.parts) > 1 }

// length returns the length of message i. That may not fit an int, because several
// parts can be the same memory.
func (m *messages) length(i int) uint64 {
	n := uint64(len(m.buffered))
	if m.layout == inChunks {
		return n + uint64(len(m.chunk(i)))
	}
	for _, part := range m.parts {
		n += uint64(len(part[i]))
	}
	return n
}

// longestCounted is the length above which all messages are routed alike. It keeps
// counts of blocks within an int on every architecture.
const longestCounted = 1 << 30

// paddedBlocks returns the number of blocks that a message of the given length takes
// with its padding.
func (m *messages) paddedBlocks(length uint64) int {
	return m.alg.PaddedBlocks(int(min(length, longestCounted)))
}

// join copies message i to the start of buffer, as far as it fits, and returns the copy.
func (m *messages) join(buffer []byte, i int) []byte {
	n := 0
	if len(m.buffered) > 0 {
		n = copy(buffer, m.buffered)
	}
	if m.layout == inChunks {
		n += copy(buffer[n:], m.chunk(i))
	}
	for _, part := range m.parts {
		n += copy(buffer[n:], part[i])
	}
	return buffer[:n]
}
