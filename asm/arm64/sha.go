package arm64

import "github.com/hashcore/hashcore/asm/spec"

// An algorithm emits the SHA instructions of one compression function. They work on one row
// of schedule words, and as many rounds, at a time.
type algorithm struct {
	// rounds runs the rounds of the given row, whose W[t]+K[t] are in c.wk. It may permute
	// the lane's registers, provided that they are back in order at the end of the block.
	rounds func(c *compressor, l *lane, row int)
	// beginRow and then endRow replace w[0] by the row of the schedule that follows all of w.
	beginRow, endRow func(c *compressor, w list)
}

var algorithms = map[*spec.Algorithm]algorithm{
	spec.SHA1:   {sha1Rounds, sha1BeginRow, sha1EndRow},
	spec.SHA256: {sha256Rounds, sha256BeginRow, sha256EndRow},
	spec.SHA512: {sha512Rounds, sha512BeginRow, sha512EndRow},
}

// sha1Rounds runs four rounds of FIPS 180-4, section 6.1.2. After them, e is the old a,
// rotated. Rotating a first would save the copy, but would delay the rounds by a cycle,
// because both instructions need the same pipeline.
func sha1Rounds(c *compressor, l *lane, row int) {
	abcd, e, oldABCD := l.state[0], l.state[1], l.spare
	choose, parity, majority := "SHA1C", "SHA1P", "SHA1M"
	c.move(abcd, oldABCD)
	c.do([]string{choose, parity, majority, parity}[4*row/20], c.wk, e.whole(), abcd.whole())
	c.do("SHA1H", oldABCD.whole(), e.whole())
}

func sha1BeginRow(c *compressor, w list) { c.do("SHA1SU0", w[2], w[1], w[0]) }
func sha1EndRow(c *compressor, w list)   { c.do("SHA1SU1", w[3], w[0]) }

// sha256Rounds runs four rounds of section 6.2.2. Each instruction makes one half
// of the new state from both halves of the old.
func sha256Rounds(c *compressor, l *lane, _ int) {
	abcd, efgh, oldABCD := l.state[0], l.state[1], l.spare
	c.move(abcd, oldABCD)
	c.do("SHA256H", c.wk, efgh.whole(), abcd.whole())
	c.do("SHA256H2", c.wk, oldABCD.whole(), efgh.whole())
}

func sha256BeginRow(c *compressor, w list) { c.do("SHA256SU0", w[1], w[0]) }
func sha256EndRow(c *compressor, w list)   { c.do("SHA256SU1", w[3], w[2], w[0]) }

// sha512Rounds runs two rounds of section 6.4.2. The first round's values are in
// the high words, so W+K goes in with its words exchanged.
func sha512Rounds(c *compressor, l *lane, _ int) {
	ab, cd, ef, gh := l.state[0], l.state[1], l.state[2], l.state[3]
	kw, de, fg := l.spare, c.temp, c.wk
	c.window(8, c.wk, c.wk, kw)
	c.window(8, cd, ef, de)
	c.window(8, ef, gh, fg)

	t1, nextEF, nextAB := gh, l.spare, gh
	c.do("VADD", kw, gh, t1)
	c.do("SHA512H", de, fg.whole(), t1.whole())
	c.do("VADD", t1, cd, nextEF)
	c.do("SHA512H2", ab, cd.whole(), nextAB.whole()) // adds T2
	l.state, l.spare = list{nextAB, ab, nextEF, ef}, cd
}

func sha512BeginRow(c *compressor, w list) { c.do("SHA512SU0", w[1], w[0]) }

func sha512EndRow(c *compressor, w list) {
	sevenBack := c.temp
	c.window(8, w[4], w[5], sevenBack)
	c.do("SHA512SU1", sevenBack, w[7], w[0])
}
