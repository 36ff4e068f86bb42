package shatest

import (
	"bytes"
	"crypto"
	"hash"
	"slices"
	"strings"
	"testing"
)

// TestCAVP tests every entry point against NIST's vectors.
func (algs Set) TestCAVP(t *testing.T) {
	t.Run("CAVPMessages", algs.testCAVPMessages)
	t.Run("CAVPMonteCarlo", algs.testCAVPMonteCarlo)
}

// cavpName returns the name of NIST's file for a and a kind of test.
func (a Algorithm) cavpName(kind string) string {
	return strings.NewReplacer("-", "", "/", "_").Replace(a.String()) + kind + ".rsp"
}

func (algs Set) testCAVPMessages(t *testing.T) {
	algs.ForEachPlan(t, func(t *testing.T, a Algorithm, r Random) {
		var msgs [][]byte
		var streams []hash.Hash
		var all []byte
		for _, c := range slices.Concat(
			ReadCAVP(t, a.cavpName("ShortMsg"), a.BlockSize()+1),
			ReadCAVP(t, a.cavpName("LongMsg"), a.BlockSize()),
		) {
			msg, want := c.Bytes("Msg")[:c.Number("Len")/8], c.Bytes("MD")
			WantEqual(t, "one-shot", a.Sum(msg), want, len(msg))
			WantEqual(t, "stream", WriteAll(a.NewOurs(), msg).Sum(nil), want, len(msg))
			if len(msg) > 0 {
				count := a.Plan().Lanes
				src, want := slices.Repeat(msg, count), slices.Repeat(want, count)
				WantEqual(t, "AppendChunks", a.AppendChunks(nil, a.NewOurs(), src, len(msg)), want, len(msg))
				WantEqual(t, "AppendChunksAt", Must(a.AppendChunksAt(nil, a.NewOurs(), bytes.NewReader(src), int64(len(src)), len(msg))), want, len(msg))
			}
			msgs, streams, all = append(msgs, msg), append(streams, a.NewOurs()), append(all, want...)
		}
		got := make([]byte, len(all))
		a.SumBatch(got, msgs)
		WantEqual(t, "SumBatch", got, all)
		WantEqual(t, "AppendBatch", a.AppendBatch(nil, a.NewOurs(), msgs), all)
		WantEqual(t, "AppendBatchParts", a.AppendParts(nil, a.NewOurs(), r.SplitIntoParts(msgs, 3)...), all)
		a.WriteBatch(streams, msgs)
		WantEqual(t, "WriteBatch", SumAll(streams), all)
	})
}

func (algs Set) testCAVPMonteCarlo(t *testing.T) {
	algs.ForEachStreamKernel(t, func(t *testing.T, a Algorithm, _ Random) {
		if a.Hash == crypto.SHA1 || a.Hash == crypto.SHA224 {
			t.Skip("the set has no file for it")
		}
		cases := ReadCAVP(t, a.cavpName("Monte"), 100)
		seed := cases[0].Bytes("Seed")
		for i, c := range cases[:100/QuickStep(100)] {
			last3 := slices.Repeat(seed, 3)
			for range 1000 {
				seed = a.Sum(last3)
				copy(last3[copy(last3, last3[len(seed):]):], seed)
			}
			WantEqual(t, "checkpoint", seed, c.Bytes("MD"), i)
		}
	})
}
