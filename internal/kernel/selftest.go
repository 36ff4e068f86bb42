package kernel

import (
	"bytes"
	"encoding/hex"

	"github.com/hashcore/hashcore/internal/cpu"
)

// In an enclave, the untrusted host supplies the CPU's feature bits. This test runs
// every planned kernel at start-up, so that a false bit stops the program with an
// illegal instruction then, and not in the middle of a request.
func init() {
	if !cpu.Enclave {
		return
	}
	for id := range Usable(active.CPU.Features) {
		if active.Uses(id) && !selfTest(id, knownAnswers[registry[id].Family]) {
			panic("hashcore: start-up test failed on " + id.String())
		}
	}
}

// Uses reports whether any call would run the kernel under this plan.
func (p *Plan) Uses(id ID) bool {
	f := &p.Families[registry[id].Family]
	used := id == f.Stream || id == f.Pads || id == f.Bulk
	for n := range AssignedCounts {
		used = used || id == f.Assignments[n].ID || id == f.PairAssignments[n].ID
	}
	return used
}

// A knownAnswer is a digest of "abc", from NIST's examples.
type knownAnswer struct {
	alg      Algorithm
	portable ID
	digest   string
}

var knownAnswers = [...]knownAnswer{
	FamilySHA1:   {SHA1, SHA1Portable, "a9993e364706816aba3e25717850c26c9cd0d89d"},
	FamilySHA256: {SHA256, SHA256Portable, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"},
	FamilySHA512: {SHA512, SHA512Portable, "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a" +
		"2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f"},
}

// selfTest reports whether the kernel id gives the known answer, and whether each
// of its jobs agrees with the portable kernel when every lane has different data.
func selfTest(id ID, known knownAnswer) bool {
	a, info := known.alg, registry[id]
	digest := make([]byte, a.Size())
	FinishLanes(id, a, digest, []Lane{{State: *a.IV()}}, [][]byte{[]byte("abc")}, 1, nil)
	ok := hex.EncodeToString(digest) == known.digest
	for job := range info.Jobs.All() {
		if id != known.portable {
			got := sample(id, a, job, info.Lanes)
			ok = ok && len(got) > 0 && bytes.Equal(got, sample(known.portable, a, job, info.Lanes))
		}
	}
	return ok
}

// sample runs one job of the kernel id on fixed data for the given number of lanes,
// and returns the results.
func sample(id ID, a Algorithm, job Job, lanes int) []byte {
	data, out := make([]byte, MaxLanes*MaxBlockSize), make([]byte, lanes*a.Size())
	for i := range data {
		data[i] = byte(i*i>>3 + i>>8)
	}
	state := func(i int) *State { return (*State)(data[i:]) }
	switch job {
	case StreamJob:
		runStream(id, a, out, state(0), data[:300], 1<<40)
	case MACJob:
		runMAC(id, a, out, state(0), state(1), data[:300], 1<<40)
	case PadsJob:
		var p Pads
		runPads(id, a, &p, data[:41])
		out = append(p.Inner[:a.Size()], p.Outer[:a.Size()]...)
	case PairsJob:
		runPairs(id, out, data[:lanes*PairSize], 1)
	case LanesJob:
		in, msgs := make([]Lane, lanes), make([][]byte, lanes)
		for i := range in {
			in[i], msgs[i] = Lane{State: *state(i), BytesHashed: uint64(i) << 32}, data[i:][:a.BlockSize()+i]
		}
		FinishLanes(id, a, out, in, msgs, 2, nil)
	case ChainsJob:
		for first, width := 0, registry[id].Lanes; first < lanes; first += width {
			var c Chains
			for i := range width {
				at := 4 * (first + i)
				c.Lanes[i] = Chain{Pads{*state(at), *state(at + 1)}, *state(at + 2), *state(at + 3)}
			}
			c.Iterate(id, a, 2)
			for i := range width {
				copy(out[(first+i)*a.Size():], c.Lanes[i].T[:a.Size()])
			}
		}
	}
	return out
}
