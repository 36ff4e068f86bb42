package kernel

// PairSize is the length of two SHA-256 digests, which make one input of [Pairs].
const PairSize = 64

var pairPadding = PaddingSchedule(PairSize)

// PairPadding returns the [PaddingSchedule] for a message of PairSize bytes, which
// is computed only once. The caller must not change it.
func PairPadding() *Schedule { return &pairPadding }

// Pairs writes the SHA-256 digest of each 64 bytes of src to dst, which may start
// where src starts.
func Pairs(dst, src []byte) {
	for plan := SHA256.Plan(); len(src) > 0; {
		// Each pair takes two blocks, so one call takes half as much input.
		id, n := plan.next(&plan.PairAssignments, min(len(src), MaxCallBytes/2)/PairSize)
		if lanes := id.lanes(); n >= lanes {
			groups := int(uint32(n) / uint32(lanes))
			n = groups * lanes
			runPairs(id, dst[:n*PairSize/2], src[:n*PairSize], groups)
		} else {
			pairsFromLanes(id, dst, src[:n*PairSize], 0)
		}
		dst, src = dst[n*PairSize/2:], src[n*PairSize:]
	}
}
