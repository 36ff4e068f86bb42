//go:build !amd64 || !gc || purego || noasm || hashcore_stdlib

package kernel

// Without assembly there is nothing to pick. Each twin is a loop of calls with a
// stack check, where a long job can be stopped.

func compressLanes(a Algorithm, lanes *[MaxLanes]Lane, n int, msgs [][]byte, blocks int) {
	portableLanes(a, lanes[:n], msgs, blocks)
}

func lockstep(a Algorithm, out []byte, in *State, before uint64, msgs [][]byte, _, _ int, _ *Schedule) {
	portableLockstep(a, out, in, before, msgs)
}

// FinishMAC is [Finish] for HMAC's inner hash, and then the outer hash of that
// digest from the state outer.
func FinishMAC(a Algorithm, out []byte, in, outer *State, rest []byte, before uint64) {
	portableMAC(a, out, in, outer, rest, before)
}

func absorbPads(a Algorithm, p *Pads, key []byte) { portablePads(a, p, key) }

func iterate(a Algorithm, c *Chains, n, iterations int) { portableChains(a, c, n, iterations) }

func sumPairs(dst, src []byte, _ int) { portablePairs(dst, src) }
