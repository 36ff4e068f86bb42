//go:build !enclave

package pool

import (
	"hash"
	"testing"
	"testing/synctest"
)

// A server's tests share its one Pool, and some of them may run under synctest. The
// runtime ends the process if a channel from a bubble is used outside that bubble.
func TestHashesFromASynctestBubbleNeverQueue(t *testing.T) {
	_, newHash := laneAlgorithm(t)
	setProcessors(t, 1)
	p, s := poolWithOneShard()
	outside := p.Wrap(newHash())
	var hashes []hash.Hash
	synctest.Test(t, func(t *testing.T) {
		for _, k := range kinds {
			hashes = append(hashes, p.Wrap(k.new()))
		}
		clone, err := outside.(hash.Cloner).Clone()
		if err != nil {
			t.Fatal(err)
		}
		hashes = append(hashes, clone)
	})
	fromBubble := len(hashes)
	for range 2 * writerOf(outside).algorithm.Lanes() {
		hashes = append(hashes, p.Wrap(newHash()))
	}
	// The first hash tells writeTogether which queue to watch.
	rounds := writeTogether(t, s, append([]hash.Hash{outside}, hashes...), testData[:maxChunk])
	for i, k := range kinds[:fromBubble-1] {
		want := k.standard()
		for range rounds {
			want.Write(testData[:maxChunk])
		}
		checkSum(t, k.name, hashes[i], want.Sum(nil))
	}
}
