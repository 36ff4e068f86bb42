package main

import (
	"crypto"
	"slices"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// subjects lists the controls, and each call on each of this CPU's kernels that can serve it.
func subjects() []subject {
	all := append(controls(), forgery("Equal", newKey(crypto.SHA256), hmac.Equal))
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		info := id.Info()
		a := info.Family.Untruncated()
		calls := []subject{verifyBatch(a.Hash(), info.Lanes), macs(a, info.Lanes), chains(id, a), lanes(id, a)}
		if info.Lanes == 1 {
			calls = append(calls, verify(a.Hash()))
		}
		if info.Lanes == 1 && a == kernel.SHA1 {
			calls = append(calls, constantTimeSum())
		}
		if info.Jobs&kernel.PairsJob != 0 {
			calls = append(calls, pairs(info.Lanes))
		}
		for _, s := range calls {
			s.kernel = id
			all = append(all, s)
		}
	}
	return all
}

// split cuts b into n equal parts.
func split(b []byte, n int) [][]byte { return slices.Collect(slices.Chunk(b, len(b)/n)) }

// secretLength returns a message length of one whole block and a partial one.
func secretLength(a kernel.Algorithm) int { return a.BlockSize() + a.Size() }

// macs returns a subject that computes a batch of MACs. Its secret is the key and a
// message for each lane.
func macs(a kernel.Algorithm, lanes int) subject {
	secret, out := make([]byte, a.Size()+lanes*secretLength(a)), make([]byte, lanes*a.Size())
	msgs := split(secret[a.Size():], lanes)
	var key digest.Key
	return subject{name: "HMAC", secret: secret, call: func() {
		key.Set(a, secret[:a.Size()])
		batch.AppendMACs(out[:0], &key, msgs)
	}}
}

// chains returns a subject that runs PBKDF2's inner loop. Its secret is all that the loop
// works on: for each lane, the password's two states and the last MAC.
func chains(id kernel.ID, a kernel.Algorithm) subject {
	const iterations = 2
	size := a.StateSize()
	secret := make([]byte, id.Info().Lanes*3*size)
	parts := split(secret, id.Info().Lanes)
	c := new(kernel.Chains)
	return subject{
		name:   "PBKDF2",
		secret: secret,
		prepare: func() {
			for i, part := range parts {
				lane := &c.Lanes[i]
				copy(lane.Pads.Inner[:size], part)
				copy(lane.Pads.Outer[:size], part[size:])
				copy(lane.U[:size], part[2*size:])
				lane.T = lane.U
			}
		},
		call: func() { c.Iterate(id, a, iterations) },
	}
}

// lanes returns a subject that calls a kernel's batch function on secret messages. This
// covers the kernels with one lane too, whose batch function otherwise runs only on the
// messages that wider kernels leave over.
func lanes(id kernel.ID, a kernel.Algorithm) subject {
	count := id.Info().Lanes
	secret, out := make([]byte, count*secretLength(a)), make([]byte, count*a.StateSize())
	msgs, start := split(secret, count), []kernel.Lane{{State: *a.IV()}}
	return subject{name: "batch of messages", secret: secret, call: func() {
		kernel.FinishLanes(id, a, out, start, msgs, a.PaddedBlocks(secretLength(a)), nil)
	}}
}

// pairs returns a subject that hashes a secret pair of digests in each lane.
func pairs(lanes int) subject {
	secret, out := make([]byte, lanes*kernel.PairSize), make([]byte, lanes*kernel.PairSize/2)
	return subject{name: "pairs of digests", secret: secret, call: func() { kernel.Pairs(out, secret) }}
}
