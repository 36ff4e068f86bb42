package pool

import (
	"hash"
	"slices"
	"testing"
	"testing/synctest"
)

// A server's tests share its one Pool, and some of them may run under synctest. The
// runtime ends the process if a channel from a bubble is used outside that bubble.
func TestPoolServesBothSidesOfASynctestBubble(t *testing.T) {
	a, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	p, s := poolWithOneShard()
	chunk, hashes, rounds := testData[:maxChunk], make([]hash.Hash, 2*a.Lanes()), 0
	inBubble := func(t *testing.T) {
		if rounds == 0 {
			for i := range hashes {
				hashes[i] = p.Wrap(newHash())
			}
		}
		writeAtOnce(hashes, chunk)
		rounds++
	}
	// In the first bubble the Pool has no writers yet. The second finds those from outside.
	for range 2 {
		synctest.Test(t, inBubble)
		rounds += writeTogether(t, s, hashes, chunk)
	}
	want := sumOf(newHash, slices.Repeat([][]byte{chunk}, rounds)...)
	for _, h := range hashes {
		checkSum(t, "a hash from a bubble", h, want)
	}
}
