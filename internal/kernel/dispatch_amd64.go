//go:build gc && !purego && !noasm && !hashcore_stdlib

package kernel

import (
	"unsafe"

	"github.com/hashcore/hashcore"
)

// Each function here picks among the kernels for one job; the job is described
// at its twin in portable.go. unsafe.SliceData serves for &s[0] where the length
// has been checked.

// A route is a family and a kernel in one number, to switch on.
type route uint8

const (
	sha1OnSHANI   = route(Family1)<<2 | route(hashcore.SHANI)
	sha256OnSHANI = route(Family256)<<2 | route(hashcore.SHANI)
	sha1OnAVX2    = route(Family1)<<2 | route(hashcore.AVX2)
	sha256OnAVX2  = route(Family256)<<2 | route(hashcore.AVX2)
	sha512OnAVX2  = route(Family512)<<2 | route(hashcore.AVX2)
)

func (a Algorithm) on(k hashcore.Kernel) route { return route(a&^3) | route(k) }

//go:noinline
func compress(a Algorithm, out []byte, in *State, msg []byte, before uint64) {
	if len(msg) > maxRun || len(out) != a.StateSize() {
		compressInRuns(a, out, in, msg, before)
		return
	}
	in = a.OrIV(in)
	raceCompress(out, in, msg)
	switch t, f, dst := hashcore.Active(), a.Family(), unsafe.SliceData(out); {
	case f == Family256 && t.SHA256 == hashcore.SHANI:
		sha256SHANI(dst, in, msg, before)
	case f == Family1 && t.SHA1 == hashcore.SHANI:
		sha1SHANI(dst, in, msg, before)
	case f == Family512 && t.SHA512 == hashcore.AVX2:
		sha512AVX2(dst, in, msg, before)
	case f == Family256 && t.SHA256 == hashcore.AVX2:
		sha256AVX2(dst, in, msg, before)
	case f == Family1 && t.SHA1 == hashcore.AVX2:
		sha1AVX2(dst, in, msg, before)
	default:
		compressInGo(a, out, in, msg, before)
	}
}

//go:noinline
func compressLanes(a Algorithm, lanes *[MaxLanes]Lane, n int, msgs [][]byte, blocks int) {
	raceLanes(a, lanes[:n], msgs, blocks)
	switch a.on(a.batch()) {
	case sha256OnSHANI:
		sha256LanesSHANI(lanes, n, msgs, blocks)
	case sha1OnSHANI:
		sha1LanesSHANI(lanes, n, msgs, blocks)
	case sha512OnAVX2:
		sha512LanesAVX2(lanes, n, msgs, blocks)
	case sha256OnAVX2:
		sha256LanesAVX2(lanes, n, msgs, blocks)
	case sha1OnAVX2:
		sha1LanesAVX2(lanes, n, msgs, blocks)
	default:
		portableLanes(a, lanes[:n], msgs, blocks)
	}
}

//go:noinline
func lockstep(a Algorithm, out []byte, in *State, before uint64, msgs [][]byte, n, blocks int, last *Schedule) {
	raceRead(in[:a.StateSize()])
	raceRead(msgs...)
	raceWrite(out)
	switch a.on(a.batch()) {
	case sha256OnSHANI:
		sha256LockstepSHANI(&out[0], in, before, msgs, n, blocks, last)
	case sha1OnSHANI:
		sha1LockstepSHANI(&out[0], in, before, msgs, n, blocks, last)
	case sha512OnAVX2:
		sha512LockstepAVX2(&out[0], in, before, msgs, n, blocks, last)
	case sha256OnAVX2:
		sha256LockstepAVX2(&out[0], in, before, msgs, n, blocks, last)
	case sha1OnAVX2:
		sha1LockstepAVX2(&out[0], in, before, msgs, n, blocks, last)
	default:
		portableLockstep(a, out, in, before, msgs)
	}
}

// FinishMAC is [Finish] for HMAC's inner hash, and then the outer hash of that
// digest from the state outer.
func FinishMAC(a Algorithm, out []byte, in, outer *State, rest []byte, before uint64) {
	switch t, short := hashcore.Active(), len(rest) <= maxRun; {
	case a == SHA256 && t.SHA256 == hashcore.SHANI && short:
		raceCompress(out, in, rest)
		sha256MACSHANI(&out[0], in, outer, rest, before)
	case a == SHA1 && t.SHA1 == hashcore.SHANI && short:
		raceCompress(out, in, rest)
		sha1MACSHANI(&out[0], in, outer, rest, before)
	default:
		portableMAC(a, out, in, outer, rest, before)
	}
}

func absorbPads(a Algorithm, p *Pads, key []byte) {
	raceRead(key)
	switch a.on(a.batch()) {
	case sha256OnSHANI:
		sha256PadsSHANI(p, a.IV(), key)
	case sha1OnSHANI:
		sha1PadsSHANI(p, a.IV(), key)
	default:
		portablePads(a, p, key)
	}
}

//go:noinline
func iterate(a Algorithm, c *Chains, n, iterations int) {
	switch steps := 2 * iterations; a.on(a.batch()) {
	case sha256OnSHANI:
		sha256ChainsSHANI(c, n, steps)
	case sha1OnSHANI:
		sha1ChainsSHANI(c, n, steps)
	case sha512OnAVX2:
		sha512ChainsAVX2(c, n, steps)
	case sha256OnAVX2:
		sha256ChainsAVX2(c, n, steps)
	case sha1OnAVX2:
		sha1ChainsAVX2(c, n, steps)
	default:
		portableChains(a, c, n, iterations)
	}
}

var pairPadding = paddingSchedule(PairSize)

//go:noinline
func sumPairs(dst, src []byte, groups int) {
	raceRead(src)
	raceWrite(dst)
	switch SHA256.batch() {
	case hashcore.SHANI:
		sha256PairsSHANI(&dst[0], &src[0], SHA256.IV(), &pairPadding, groups)
	case hashcore.AVX2:
		sha256PairsAVX2(&dst[0], &src[0], SHA256.IV(), &pairPadding, groups)
	default:
		portablePairs(dst, src)
	}
}
