package kernel

import (
	"bytes"
	"encoding/hex"

	"github.com/hashcore/hashcore"
)

// In an enclave the feature bits are the host's word. Running every selected
// kernel now makes a false bit stop the program at start-up, with an illegal
// instruction, and not in the middle of a request.
func init() {
	if hashcore.Enclave {
		if failed := selfTest(knownAnswers); failed != "" {
			panic("hashcore: start-up test failed: " + failed)
		}
	}
}

// A knownAnswer is a digest of "abc", from NIST's examples.
type knownAnswer struct {
	alg    Algorithm
	digest string
}

var knownAnswers = []knownAnswer{
	{SHA1, "a9993e364706816aba3e25717850c26c9cd0d89d"},
	{SHA256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
	{SHA512, "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a" +
		"2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"},
}

// selfTest returns the name of a kernel that gives a wrong answer, if any does.
// The stream kernel must give the known answer; every other one, at each width,
// must then agree with its twin, which is built on that or on plain Go.
func selfTest(answers []knownAnswer) (failed string) {
	var data [2 * MaxLanes * PairSize]byte
	for i := range data {
		data[i] = byte(i * i >> 3)
	}
	for _, known := range answers {
		a := known.alg
		expect := func(kernel string, ok bool) {
			if !ok && failed == "" {
				failed = a.Hash().String() + " " + kernel + " on " + a.single().String()
			}
		}
		var got, want State
		Sum(a, got[:a.Size()], []byte("abc"))
		expect("stream", hex.EncodeToString(got[:a.Size()]) == known.digest)

		var pads, twin Pads
		absorbPads(a, &pads, data[:41])
		portablePads(a, &twin, data[:41])
		expect("pads", pads == twin)

		FinishMAC(a, got[:a.Size()], &pads.Inner, &pads.Outer, data[:300], uint64(a.BlockSize()))
		portableMAC(a, want[:a.Size()], &pads.Inner, &pads.Outer, data[:300], uint64(a.BlockSize()))
		expect("MAC", got == want)

		_, most := Width(a)
		var msgs [][]byte
		for n := 1; n <= most; n++ {
			msgs = append(msgs, data[n:][:a.BlockSize()+n])
			expect("lanes", lanesAgree(a, msgs))
			expect("lockstep", lockstepAgrees(a, msgs))
			expect("chains", chainsAgree(a, pads, msgs))
		}
		if a == SHA256 {
			var got, want [len(data) / 2]byte
			Pairs(got[:], data[:])
			portablePairs(want[:], data[:])
			expect("pairs", got == want)
		}
	}
	return failed
}

func lanesAgree(a Algorithm, msgs [][]byte) bool {
	var lanes [MaxLanes]Lane
	for i, msg := range msgs {
		lanes[i] = Lane{State: *a.IV(), Msg: i, End: len(msg), Bits: uint64(len(msg)) << 3}
	}
	twin := lanes
	compressLanes(a, &lanes, len(msgs), msgs, 2)
	portableLanes(a, twin[:len(msgs)], msgs, 2)
	return lanes == twin
}

func lockstepAgrees(a Algorithm, msgs [][]byte) bool {
	got, want := make([]byte, len(msgs)*a.Size()), make([]byte, len(msgs)*a.Size())
	n := Lockstep(a, got, a.IV(), 0, msgs)
	portableLockstep(a, want, a.IV(), 0, msgs[:n])
	return bytes.Equal(got, want)
}

func chainsAgree(a Algorithm, pads Pads, msgs [][]byte) bool {
	c := Chains{Pads: pads}
	for i, msg := range msgs {
		copy(c.U[i][:a.Size()], msg)
	}
	twin := c
	c.Iterate(a, len(msgs), 2)
	portableChains(a, &twin, len(msgs), 2)
	for i := range msgs {
		if !bytes.Equal(c.T[i][:a.Size()], twin.T[i][:a.Size()]) {
			return false
		}
	}
	return true
}
