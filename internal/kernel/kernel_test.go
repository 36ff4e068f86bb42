package kernel

import (
	"bytes"
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"crypto/subtle"
	"encoding"
	"encoding/binary"
	"hash"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// These tests walk the registry and call each kernel by its ID. The public calls
// are tested in their own packages.

// eachKernel runs a subtest on every kernel that this CPU can run, once for each
// algorithm of its family.
func eachKernel(t *testing.T, test func(t *testing.T, id ID, a Algorithm, r random)) {
	for id := range Usable(active.CPU.Features) {
		t.Run(id.String(), func(t *testing.T) {
			t.Parallel()
			for _, a := range Algorithms {
				if a.Family() == registry[id].Family {
					source := rand.NewChaCha8([32]byte{byte(id), byte(a)})
					test(t, id, a, random{rand.New(source), source})
				}
			}
		})
	}
}

// A random makes test data from a fixed seed.
type random struct {
	*rand.Rand
	source *rand.ChaCha8
}

func (r random) bytes(n int) []byte {
	b := make([]byte, n)
	r.source.Read(b)
	return b
}

func (r random) state() State { return State(r.bytes(len(State{}))) }

// bytesHashed returns a length that is a whole number of blocks. It is often just below a
// power of two, so that adding to it tests the carry into the higher bytes.
func (r random) bytesHashed() uint64 {
	return []uint64{0, 128, 1<<29 - 128, 1<<32 - 128, 1<<61 - 1<<20, r.Uint64() >> 4 &^ 127}[r.IntN(6)]
}

// tries returns n, or a tenth of it under -short.
func tries(n int) int {
	if testing.Short() {
		return n / 10
	}
	return n
}

// standardSum returns the standard library's digest of msg, as the end of a message whose
// first bytesHashed bytes gave the state s.
func standardSum(a Algorithm, s *State, bytesHashed uint64, msg []byte) []byte {
	h := a.Hash().New()
	state := slices.Concat([]byte(a.Identifier()), s[:a.StateSize()], make([]byte, a.BlockSize()))
	if err := h.(encoding.BinaryUnmarshaler).UnmarshalBinary(binary.BigEndian.AppendUint64(state, bytesHashed)); err != nil {
		panic(err)
	}
	return sumOf(h, msg)
}

func sumOf(h hash.Hash, msg []byte) []byte {
	h.Write(msg)
	return h.Sum(nil)
}

// standardMAC is standardSum for the inner hash of an HMAC, followed by its outer hash.
func standardMAC(a Algorithm, p *Pads, bytesHashed uint64, msg []byte) []byte {
	return standardSum(a, &p.Outer, uint64(a.BlockSize()), standardSum(a, &p.Inner, bytesHashed, msg))
}

// A CI job sets this variable to the instruction sets that it means to test, so
// that an emulator which lacks one cannot pass unnoticed.
func TestExpectedKernelsAreHere(t *testing.T) {
	want := os.Getenv("HASHCORE_TEST_KERNELS")
	if want == "" {
		t.Skip("HASHCORE_TEST_KERNELS is not set")
	}
	var got []string
	for id := range Usable(active.CPU.Features) {
		if name := registry[id].ISA.String(); !slices.Contains(got, name) {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	if strings.Join(got, ",") != want {
		t.Errorf("this process can run %v, want %s", got, want)
	}
}

func TestSelfTest(t *testing.T) {
	for id := range Usable(active.CPU.Features) {
		known := knownAnswers[registry[id].Family]
		if !selfTest(id, known) {
			t.Errorf("%v failed", id)
		}
		// The results that selfTest compares must differ from lane to lane and from zero, or a
		// kernel that wrote nothing could pass.
		for job := range registry[id].Jobs.All() {
			seen := map[string]bool{string(make([]byte, known.alg.Size())): true}
			for digest := range slices.Chunk(sample(id, known.alg, job, registry[id].Lanes), known.alg.Size()) {
				if seen[string(digest)] {
					t.Errorf("%v, job %v: the sample has %x", id, job, digest)
				}
				seen[string(digest)] = true
			}
		}
		if known.digest = "0" + known.digest[1:]; selfTest(id, known) {
			t.Errorf("%v passed with a wrong answer", id)
		}
	}
}

func TestStreamAndMAC(t *testing.T) {
	eachKernel(t, func(t *testing.T, id ID, a Algorithm, r random) {
		for n := 0; n < 400 && registry[id].Lanes == 1; n += 400 / tries(400) {
			p, bytesHashed, msg, got := Pads{r.state(), r.state()}, r.bytesHashed(), r.bytes(n), make([]byte, a.Size())
			if runStream(id, a, got, &p.Inner, msg, bytesHashed); !bytes.Equal(got, standardSum(a, &p.Inner, bytesHashed, msg)) {
				t.Fatalf("%v of %d bytes after %d", a.Hash(), n, bytesHashed)
			}
			if runMAC(id, a, got, &p.Inner, &p.Outer, msg, bytesHashed); !bytes.Equal(got, standardMAC(a, &p, bytesHashed, msg)) {
				t.Fatalf("HMAC-%v of %d bytes after %d", a.Hash(), n, bytesHashed)
			}
		}
	})
}

// Some kernels have a path of their own for a whole message of exactly one block. It must not
// be taken if the message has more before or after that block.
func TestStreamOfOneBlock(t *testing.T) {
	eachKernel(t, func(t *testing.T, id ID, a Algorithm, r random) {
		if id.lanes() > 1 {
			return
		}
		state, block, got := r.state(), r.bytes(a.BlockSize()), make([]byte, a.Size())
		for _, bytesHashed := range []uint64{0, uint64(a.BlockSize()), 1 << 32} {
			if runStream(id, a, got, &state, block, bytesHashed); !bytes.Equal(got, standardSum(a, &state, bytesHashed, block)) {
				t.Errorf("%v of one block after %d bytes", a.Hash(), bytesHashed)
			}
		}
		want := state
		portableBlocks(a, &want, block)
		if runBlocks(id, a, &state, block); state != want {
			t.Errorf("%v of one block without padding", a.Hash())
		}
	})
}

func TestPads(t *testing.T) {
	eachKernel(t, func(t *testing.T, id ID, a Algorithm, r random) {
		for n := 0; n <= a.BlockSize() && (registry[id].Lanes == 1 || registry[id].Jobs&PadsJob != 0); n++ {
			var p Pads
			key := r.bytes(n)
			runPads(id, a, &p, key)
			for pad, s := range map[byte]*State{0x36: &p.Inner, 0x5c: &p.Outer} {
				block := bytes.Repeat([]byte{pad}, a.BlockSize())
				for i, b := range key {
					block[i] ^= b
				}
				if !bytes.Equal(standardSum(a, s, uint64(len(block)), nil), sumOf(a.Hash().New(), block)) {
					t.Fatalf("%v: pad %#x of a key of %d bytes", a.Hash(), pad, n)
				}
			}
		}
	})
}

// This test hashes any number of whole messages, from one starting state or many, with and
// without the schedule of a shared last block.
func TestLanesOfWholeMessages(t *testing.T) {
	eachKernel(t, func(t *testing.T, id ID, a Algorithm, r random) {
		for range tries(400) {
			count, length, bytesHashed := 1+r.IntN(2*registry[id].Lanes+1), r.IntN(400), r.bytesHashed()
			in, msgs := make([]Lane, []int{1, count}[r.IntN(2)]), make([][]byte, count)
			for i := range in {
				in[i] = Lane{State: r.state(), BytesHashed: bytesHashed}
			}
			var last *Schedule
			blocks := a.PaddedBlocks(length)
			if a.Family() == FamilySHA256 && blocks > 1 && length <= (blocks-1)*64 && r.IntN(2) == 0 {
				last = new(Schedule)
				*last = PaddingSchedule(bytesHashed + uint64(length))
			}
			for i := range msgs {
				n := r.IntN(400)
				if last != nil || a.PaddedBlocks(n) != blocks {
					n = length
				}
				msgs[i] = r.bytes(n)
			}
			inputs := slices.Clone(msgs)
			if r.IntN(4) == 0 {
				for i, msg := range msgs {
					room := r.bytes(blocks * a.BlockSize())
					inputs[i] = a.AppendPadding(room[:copy(room, msg)], bytesHashed)
				}
			}
			// The messages beyond the length are only prefetched, so they may be anything.
			inputs = slices.Grow(inputs, r.IntN(2*MaxLanes))
			out := make([]byte, count*a.StateSize()+1)
			FinishLanes(id, a, out[:len(out)-1], in, inputs, blocks, last)
			for i, msg := range msgs {
				if !bytes.Equal(out[i*a.StateSize():][:a.Size()], standardSum(a, &in[min(i, len(in)-1)].State, bytesHashed, msg)) || out[len(out)-1] != 0 {
					t.Fatalf("%v: message %d of %d, of %d bytes after %d", a.Hash(), i, count, len(msg), bytesHashed)
				}
			}
		}
	})
}

// A lane can stop and resume at any block, even between two blocks of padding.
func TestLanesMatchThePortableKernel(t *testing.T) {
	eachKernel(t, func(t *testing.T, id ID, a Algorithm, r random) {
		for range tries(400) {
			count, blocks := 1+r.IntN(2*registry[id].Lanes+1), 99
			lanes, msgs := make([]Lane, count+1), make([][]byte, count)
			for i := range msgs {
				msgs[i] = r.bytes(r.IntN(600))
				all := a.PaddedBlocks(len(msgs[i]))
				done := r.IntN(all)
				lanes[i], blocks = Lane{r.state(), r.bytesHashed() + uint64(r.IntN(128)), done * a.BlockSize()}, min(blocks, all-done)
			}
			portable := slices.Clone(lanes)
			AdvanceLanes(id, a, lanes[:count], msgs, blocks)
			portableLanes(a, toLanes, nil, portable[:count], msgs, blocks, nil)
			if !slices.Equal(lanes, portable) {
				t.Fatalf("%v: %d lanes differ after %d blocks", a.Hash(), count, blocks)
			}
		}
	})
}

func TestChains(t *testing.T) {
	eachKernel(t, func(t *testing.T, id ID, a Algorithm, r random) {
		lanes := registry[id].Lanes
		for _, iterations := range []int{0, 1, 2, 3, 512/lanes + 2} { // the last count needs two kernel calls
			var c Chains
			for i := range c.Lanes {
				c.Lanes[i] = Chain{Pads{r.state(), r.state()}, r.state(), r.state()}
			}
			was := c.Lanes
			c.Iterate(id, a, iterations)
			for i, w := range was[:lanes] {
				u := w.U[:a.Size()]
				for range iterations {
					u = standardMAC(a, &w.Pads, uint64(a.BlockSize()), u)
					subtle.XORBytes(w.T[:], w.T[:], u)
				}
				if !bytes.Equal(c.Lanes[i].T[:a.Size()], w.T[:a.Size()]) {
					t.Fatalf("%v: lane %d after %d iterations", a.Hash(), i, iterations)
				}
			}
			if !slices.Equal(c.Lanes[lanes:], was[lanes:]) {
				t.Fatalf("%v: a chain past the last lane changed", a.Hash())
			}
		}
	})
}

func TestPairs(t *testing.T) {
	eachKernel(t, func(t *testing.T, id ID, a Algorithm, r random) {
		for groups := 1; groups <= 3 && a == SHA256; groups++ {
			src, want := r.bytes(groups*registry[id].Lanes*PairSize), []byte{}
			for pair := range slices.Chunk(src, PairSize) {
				want = append(want, standardSum(a, a.IV(), 0, pair)...)
			}
			want = append(want, src[len(want):]...)
			if runPairs(id, src[:len(src)/2], src, groups); !bytes.Equal(src, want) {
				t.Fatalf("%d groups, in place", groups)
			}
		}
	})
}
