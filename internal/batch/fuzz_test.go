package batch_test

import (
	stdhmac "crypto/hmac"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// checkBatches checks every batch call on msgs. head is the prefix, and the HMAC keys are
// cut from it. WriteBatch writes message i to stream number streams[i], modulo sixteen.
func checkBatches(t *testing.T, a shatest.Algorithm, r shatest.Random, head []byte, msgs [][]byte, streams []byte) {
	got := make([]byte, len(msgs)*a.Size())
	a.SumBatch(got, msgs)
	shatest.WantEqual(t, "SumBatch", got, shatest.SumEach(msgs, func(msg []byte) []byte { return a.StandardSum(msg) }))
	prefix, want := shatest.WriteAll(a.NewOurs(), head), shatest.SumEach(msgs, func(msg []byte) []byte { return a.StandardSum(head, msg) })
	shatest.WantEqual(t, "AppendBatch", a.AppendBatch(nil, prefix, msgs), want)
	shatest.WantEqual(t, "AppendBatchParts", a.AppendParts(nil, prefix, r.SplitIntoParts(msgs, 2+r.IntN(3))...), want)
	shatest.WantEqual(t, "Key.AppendBatch", a.NewKey(head).AppendBatch(nil, msgs), shatest.SumEach(msgs, func(msg []byte) []byte { return a.StandardMAC(head, msg) }))

	var ours, std, targets []hash.Hash
	for i := range 8 {
		some := head[:i*len(head)/7]
		ours = append(ours, shatest.WriteAll(a.NewOurs(), some), hmac.New(a.NewOurs, some))
		std = append(std, shatest.WriteAll(a.NewStandard(), some), stdhmac.New(a.NewStandard, some))
	}
	var keys []*hmac.Key
	var tags [][]byte
	for i, msg := range msgs {
		key := head[:int(streams[i])%(len(head)+1)]
		keys, tags, targets = append(keys, a.NewKey(key)), append(tags, a.StandardMAC(key, msg)), append(targets, ours[streams[i]%16])
		std[streams[i]%16].Write(msg)
	}
	a.WriteBatch(targets, msgs)
	shatest.WantEqual(t, "WriteBatch", shatest.SumAll(ours), shatest.SumAll(std))
	shatest.WantEqual(t, "hmac.AppendBatch", hmac.AppendBatch(nil, keys, msgs), slices.Concat(tags...))
	if !hmac.VerifyBatch(make([]bool, len(msgs)), keys, tags, msgs) {
		t.Fatal("VerifyBatch refused the right tags")
	}
}

// Every three bytes of list describe a run of messages: the first gives their length, the
// second a scale for that length and their stream, and the third their number.
func FuzzBatch(f *testing.F) {
	for i := range shatest.Algorithms {
		f.Add(byte(i), uint16(i), byte(19*i), []byte{0, 0, 0, 55, 1, 0, 56, 2, 3, 64, 1, 33, 255, 67, 0, 111, 4, 1, 128, 134, 0, 1, 7, 0, 90, 200, 2})
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, headLength byte, list []byte) {
		a, r := shatest.PickAlgorithm(which), shatest.NewRandom(uint64(which))
		shatest.UsePlan(t, plan)
		var msgs [][]byte
		var streams []byte
		for ; len(list) >= 3 && len(msgs) < 300; list = list[3:] {
			for i := range 1 + list[2]%40 {
				msgs, streams = append(msgs, r.Bytes(int(list[0])<<(list[1]>>6*2))), append(streams, list[1]+i)
			}
		}
		checkBatches(t, a, r, r.Bytes(int(headLength)), msgs, streams)
	})
}

func FuzzChunks(f *testing.F) {
	for i := range shatest.Algorithms {
		f.Add(byte(i), uint16(i), byte(19*i), uint32(1000*i), uint32(31*i))
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, headLength byte, length, size uint32) {
		a, r := shatest.PickAlgorithm(which), shatest.NewRandom(uint64(which))
		shatest.UsePlan(t, plan)
		each := 1 + int(size%200_000)
		shatest.CheckChunks(t, a, r.Bytes(int(headLength)), r.Bytes(int(length%uint32(min(300*each, 3<<20)))), each)
	})
}

// Random plans stand in for other CPUs, which use other lane counts and break-even points.
func TestOtherWidthsAndThresholds(t *testing.T) {
	seen := map[kernel.FamilyPlan]bool{}
	for seed := range uint64(150 / shatest.QuickStep(30)) {
		p := hashtest.RandomPlan(seed)
		t.Run(p.Name, func(t *testing.T) {
			t.Cleanup(hashtest.Use(p.Plan))
			a, r := shatest.PickAlgorithm(byte(seed)), shatest.NewRandom(seed)
			if seen[*a.Plan()] {
				t.Skip("an earlier seed gave this plan")
			}
			seen[*a.Plan()] = true
			data := r.Bytes(20_000)
			for _, count := range []int{1, 100}[:2/shatest.QuickStep(2)] {
				msgs := append(r.RunsOfSimilarLength(data, count), data[:r.IntN(len(data))], data[:5000])
				checkBatches(t, a, r, r.Bytes(shatest.BoundaryLength(r)), msgs, r.Bytes(len(msgs)))
			}
			shatest.CheckChunks(t, a, r.Bytes(r.OneOf(0, 1)), data[:r.IntN(len(data))], r.OneOf(a.Size(), 64, 65, 1000))
			shatest.CheckKeyBatch(t, a.NewOurs, a.NewStandard, r, 1+r.IntN(20), 3, 1+r.IntN(3*a.Size()))
			pairs := r.IntN(100)
			shatest.CheckPairs(t, make([]byte, 32*pairs), data[:64*pairs])
		})
	}
}
