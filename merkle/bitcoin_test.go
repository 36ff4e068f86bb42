package merkle_test

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/merkle"
)

// checkVerdict fails the test unless Verify and VerifyBatch both answer want.
func checkVerdict(t *testing.T, root [32]byte, count int, proof merkle.Proof, want bool) {
	t.Helper()
	single := merkle.Bitcoin().Verify(root, uint64(count), proof)
	batch := merkle.Bitcoin().VerifyBatch(make([]bool, 2), root, uint64(count), []merkle.Proof{proof, proof})
	if single != want || batch != want {
		t.Errorf("leaf %d of %d: Verify = %v and VerifyBatch = %v, want %v", proof.Index, count, single, batch, want)
	}
}

// A light client rounds the count up to a power of two. Each transaction must
// then verify at its own position and at no other.
func TestLightClientAcceptsOnlyTruePositions(t *testing.T) {
	maxCount := 33
	if testing.Short() {
		maxCount = 9
	}
	ref := newReference(bitcoin, randomLeaves(maxCount))
	for count := 1; count <= maxCount; count++ {
		rounded := 1 << bits.Len(uint(count-1))
		for index := range count {
			proof := ref.proof(count, index)
			for claimed := range rounded {
				proof.Index = uint64(claimed)
				checkVerdict(t, ref.root(count), rounded, proof, claimed == index)
			}
		}
	}
}

func TestEqualSiblingsDoNotVerify(t *testing.T) {
	for count := 2; count <= 17; count++ {
		for span := 1; 2*span <= count; span *= 2 {
			for left := 0; left+2*span <= count; left += 2 * span {
				leaves := randomLeaves(count)
				copy(leaves[32*(left+span):], slices.Clone(leaves[32*left:][:32*span]))
				ref := newReference(bitcoin, leaves)
				// Without its repeated end this is an honest list, whose count a
				// light client would round up to this one.
				honestWithoutEnd := count&(count-1) == 0 && left+2*span == count && left > 0
				for index := left; index < left+2*span; index++ {
					want := honestWithoutEnd && index < left+span
					checkVerdict(t, ref.root(count), count, ref.proof(count, index), want)
				}
			}
		}
	}
}
