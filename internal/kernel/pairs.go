package kernel

// PairSize is the length of the messages that Pairs hashes.
const PairSize = 64

// Pairs writes the SHA-256 digest of each 64 bytes of src to dst, which may
// start where src does.
func Pairs(dst, src []byte) {
	_, width := Width(SHA256)
	for group := width * PairSize; len(src) >= group; {
		n := min(len(src), maxRun/2) &^ (group - 1)
		sumPairs(dst[:n/2], src[:n], n/group)
		dst, src = dst[n/2:], src[n:]
	}
	portablePairs(dst, src)
}
