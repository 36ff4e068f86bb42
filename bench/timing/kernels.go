package main

import (
	"crypto"
	"slices"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/batch"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

var algorithms = [...]kernel.Algorithm{
	kernel.FamilySHA1:   kernel.SHA1,
	kernel.FamilySHA256: kernel.SHA256,
	kernel.FamilySHA512: kernel.SHA512,
}

// subjects lists the controls, and each call on each of this CPU's kernels that can serve it.
func subjects() []subject {
	all := append(controls(), forgery("Equal", newKey(crypto.SHA256), hmac.Equal))
	for id := range kernel.Usable(kernel.Active().CPU.Features) {
		info := id.Info()
		a := algorithms[info.Family]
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

// planFor makes up costs under which id gets all the work that it can do. For
// None, and beside a kernel with lanes, one message runs where it always does.
func planFor(id kernel.ID) kernel.Plan {
	plan := *kernel.Active()
	if id == kernel.None {
		return plan
	}
	var costs kernel.Costs
	for other := range costs {
		costs[other].Step = 60000
	}
	family := id.Info().Family
	costs[plan.Families[family].Stream].Step = 1000
	costs[id].Step = 100
	plan.Families[family] = kernel.PlanFamilies(plan.CPU.Features, costs)[family]
	return plan
}

// split cuts b into n equal parts.
func split(b []byte, n int) [][]byte { return slices.Collect(slices.Chunk(b, len(b)/n)) }

// secretLength gives a message a whole block and a partial one.
func secretLength(a kernel.Algorithm) int { return a.BlockSize() + a.Size() }

// The secret is a key, and a message for each lane.
func macs(a kernel.Algorithm, lanes int) subject {
	secret, out := make([]byte, a.Size()+lanes*secretLength(a)), make([]byte, lanes*a.Size())
	msgs := split(secret[a.Size():], lanes)
	var key digest.Key
	return subject{name: "HMAC", secret: secret, call: func() {
		key.Set(a, secret[:a.Size()])
		batch.AppendMACs(out[:0], &key, msgs)
	}}
}

// The secret is all that PBKDF2's inner loop works on: for each lane, the
// password's two states and the last MAC.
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

// The secret is the messages. This reaches the batch function of a kernel with
// one lane, which otherwise runs only on what wider ones leave over.
func lanes(id kernel.ID, a kernel.Algorithm) subject {
	count := id.Info().Lanes
	secret, out := make([]byte, count*secretLength(a)), make([]byte, count*a.StateSize())
	msgs, start := split(secret, count), []kernel.Lane{{State: *a.IV()}}
	return subject{name: "batch of messages", secret: secret, call: func() {
		kernel.FinishLanes(id, a, out, start, msgs, a.PaddedBlocks(secretLength(a)), nil)
	}}
}

// The secret is a pair of digests for each lane.
func pairs(lanes int) subject {
	secret, out := make([]byte, lanes*kernel.PairSize), make([]byte, lanes*kernel.PairSize/2)
	return subject{name: "pairs of digests", secret: secret, call: func() { kernel.Pairs(out, secret) }}
}
