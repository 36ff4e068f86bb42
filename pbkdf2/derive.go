package pbkdf2

import (
	"encoding/binary"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/wipe"
)

// derive fills each keys[i] from passwords[i] and salts[i]. The keys are equally long.
// Each block of a key comes from its own chain of iterations, which depends on no other
// chain, so each block gets a lane.
func derive(a kernel.Algorithm, keys [][]byte, passwords []string, salts [][]byte, iter int) {
	if len(keys) == 0 {
		return
	}
	blocks := (len(keys[0]) + a.Size() - 1) / a.Size()
	chainCount := blocks * len(keys)
	// chains is large and often mostly unused. So it is declared outside the call whose
	// stack is cleared, and only its used lanes are cleared.
	var chains kernel.Chains
	wipe.After(512+max(digest.KeyDepth(a), a.ChainsDepth(chainCount)), func() {
		runChains(a, &chains, keys, blocks, passwords, salts, iter)
	})
	clear(chains.Lanes[:min(chainCount, a.Lanes())])
}

// runChains is derive for keys of the given number of blocks. It works in chains.
//
//go:noinline
func runChains(a kernel.Algorithm, chains *kernel.Chains, keys [][]byte, blocks int, passwords []string, salts [][]byte, iter int) {
	size := a.Size()
	var key digest.Key
	for done, all := 0, blocks*len(keys); done < all; {
		id, n := a.Plan().Next(all - done)
		lanes := chains.Lanes[:min(n, id.Info().Lanes)]
		for lane := range lanes {
			i, block := (done+lane)/blocks, (done+lane)%blocks
			if block == 0 {
				key.Set(a, digest.StringBytes(passwords[i]))
			}
			var index [4]byte
			binary.BigEndian.PutUint32(index[:], uint32(block+1))
			c := &lanes[lane]
			key.SumParts(c.U[:size], salts[i], index[:])
			c.Pads, c.T = key.Pads, c.U
		}
		chains.Iterate(id, a, max(iter, 1)-1)
		for lane := range lanes {
			copy(keys[done/blocks][done%blocks*size:], lanes[lane].T[:size])
			done++
		}
	}
}
