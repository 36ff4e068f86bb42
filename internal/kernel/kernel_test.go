package kernel

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/hashtest"
)

// The comparison with the standard library is in internal/contract. Here each
// kernel meets its twin, in positions that only a scheduler can bring about.

func TestOtherKernels(t *testing.T) { hashtest.OnOtherKernels(t) }

func TestSelfTest(t *testing.T) {
	if failed := selfTest(knownAnswers); failed != "" {
		t.Errorf("%s failed", failed)
	}
	for _, known := range knownAnswers {
		known.digest = "0" + known.digest[1:]
		if failed := selfTest([]knownAnswer{known}); !strings.Contains(failed, known.alg.Hash().String()) {
			t.Errorf("a wrong answer for %v gave %q", known.alg.Hash(), failed)
		}
	}
}

// Lanes stop and resume anywhere, between two blocks of padding too.
func TestLanesMatchTheirTwin(t *testing.T) {
	source := rand.NewChaCha8([32]byte{1})
	r := rand.New(source)
	for _, known := range knownAnswers {
		a := known.alg
		_, most := Width(a)
		for range 2000 {
			var lanes [MaxLanes]Lane
			n, blocks := 1+r.IntN(most), 99
			msgs := make([][]byte, n)
			for i := range msgs {
				msgs[i] = make([]byte, r.IntN(600))
				l := Lane{Msg: i, End: len(msgs[i]), Bits: r.Uint64()}
				if r.IntN(4) == 0 {
					l.Msg, l.End = Staged, r.IntN(len(l.Stage)+1)
				}
				source.Read(msgs[i])
				source.Read(l.Stage[:])
				source.Read(l.State[:a.StateSize()])
				done := r.IntN(a.PaddedBlocks(l.End))
				l.Pos, blocks = done*a.BlockSize(), min(blocks, a.PaddedBlocks(l.End)-done)
				lanes[i] = l
			}
			twin := lanes
			portableLanes(a, twin[:n], msgs, Lanes(a, &lanes, n, msgs, blocks))
			if lanes != twin {
				t.Fatalf("%v: %d lanes differ after %d blocks", a.Hash(), n, blocks)
			}
		}
	}
}

// The shared schedule of a last block must be right wherever the length's bits fall.
func TestLockstepMatchesItsTwin(t *testing.T) {
	if _, most := Width(SHA256); most == 1 {
		t.Skip("this kernel has no lanes")
	}
	source := rand.NewChaCha8([32]byte{2})
	for length := range 200 {
		for _, before := range []uint64{0, 64, 1<<29 - 64, 1<<32 - 64, 1<<61 - 64} {
			msgs := make([][]byte, 32)
			for i := range msgs {
				msgs[i] = make([]byte, length)
				source.Read(msgs[i])
			}
			got, want := make([]byte, 32*len(msgs)), make([]byte, 32*len(msgs))
			portableLockstep(SHA256, want, SHA256.IV(), before, msgs)
			if n := Lockstep(SHA256, got, SHA256.IV(), before, msgs); n != len(msgs) || !bytes.Equal(got, want) {
				t.Fatalf("%d messages of %d bytes after %d differ", n, length, before)
			}
		}
	}
}
