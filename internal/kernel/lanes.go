package kernel

import "github.com/hashcore/hashcore"

// Width returns how many messages of a the table's kernel can hash at once, and
// the fewest for which that beats taking them one by one.
func Width(a Algorithm) (fewest, most int) {
	switch a.batch() {
	case hashcore.SHANI:
		return 2, 4
	case hashcore.AVX2:
		// A vector costs the same however many of its lanes are busy.
		if a.Family() == Family512 {
			return 3, 4
		}
		return 3, 8
	}
	return 1, 1
}

// HasEveryWidth reports whether there is a kernel for each number of lanes up to
// the most, so that no lane ever idles.
func HasEveryWidth(a Algorithm) bool { return a.batch() == hashcore.SHANI }

// Lanes advances each of the first n lanes by the same number of blocks: the
// given number, or fewer if that would take too long. It returns that number,
// and leaves it to the caller to move each Pos. No lane may run out of blocks.
func Lanes(a Algorithm, lanes *[MaxLanes]Lane, n int, msgs [][]byte, blocks int) int {
	if blocks > a.WholeBlocks(maxRun/MaxLanes) {
		blocks = min(blocks, a.WholeBlocks(maxRun)/n)
	}
	compressLanes(a, lanes, n, msgs, blocks)
	return blocks
}

// input returns what the lane has yet to read.
func (l *Lane) input(msgs [][]byte) []byte {
	src := l.Stage[:]
	if l.Msg != Staged {
		src = msgs[l.Msg]
	}
	return src[min(l.Pos, l.End):l.End]
}
