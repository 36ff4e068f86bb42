//go:build !amd64 || !gc || purego || noasm

package kernel

// Without assembly there is nothing to pick. The twins all call compressInGo,
// whose stack check is where a long job can be stopped.

func compress(a Algorithm, out []byte, in *State, msg []byte, blocks int, bits uint64) {
	compressInGo(a, out, in, msg, blocks, bits)
}

func compressLanes(a Algorithm, lanes *[MaxLanes]Lane, n int, msgs [][]byte, blocks int) {
	portableLanes(a, lanes[:n], msgs, blocks)
}

func absorbPads(a Algorithm, p *Pads, key []byte) { portablePads(a, p, key) }

func iterate(a Algorithm, c *Chains, n, iterations int) { portableChains(a, c, n, iterations) }

func sumPairs(dst, src []byte, _ int) { portablePairs(dst, src) }
