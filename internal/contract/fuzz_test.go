package contract

import (
	stdhmac "crypto/hmac"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/hashtest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// pick maps a fuzzed byte to an algorithm.
func pick(b byte) algorithm { return algorithms[int(b)%len(algorithms)] }

// usePlan puts the test on one of the usual plans, or on one drawn from the number.
func usePlan(t *testing.T, number uint16) {
	p := hashtest.RandomPlan(uint64(number))
	if int(number) < len(plans) {
		p = plans[number]
	}
	t.Cleanup(hashtest.Use(p.Plan))
}

var plans = hashtest.Plans()

// Each step is two bytes: an operation and a length.
func FuzzOperations(f *testing.F) {
	for i := range algorithms {
		f.Add(byte(i), uint16(i), []byte{0, 55, 2, 0, 0, 1, 4, 0, 1, 200, 5, 0, 0, 64, 6, 0, 2, 0, 3, 0, 1, 16})
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, steps []byte) {
		usePlan(t, plan)
		a, r := pick(which), seeded(uint64(which))
		ours, std := a.ours(), a.New()
		for ; len(steps) >= 2; steps = steps[2:] {
			switch op, n := int(steps[0]%7), int(steps[1]); op {
			case 0, 1:
				data := r.bytes(n << (3 * op))
				ours.Write(data)
				std.Write(data)
			case 2:
				same(t, "Sum", ours.Sum(nil), std.Sum(nil))
			case 3:
				ours.Reset()
				std.Reset()
			case 4:
				old := ours
				ours = clone(old)
				old.Write(r.bytes(n))
			case 5:
				ours = restored(written(a.ours(), r.bytes(n)), marshal(std))
			case 6:
				std = restored(a.New(), marshal(ours))
			}
		}
		same(t, "state", marshal(ours), marshal(std))
		same(t, "digest", ours.Sum(nil), std.Sum(nil))
	})
}

func FuzzState(f *testing.F) {
	for i, a := range algorithms {
		f.Add(byte(i), marshal(written(a.New(), []byte("abc"))), []byte("more"))
	}
	f.Add(byte(0), []byte("sha\x01"), []byte{})
	f.Fuzz(func(t *testing.T, which byte, state, more []byte) {
		a := pick(which)
		ours, std := written(a.ours(), more), written(a.New(), more)
		if err, want := unmarshal(ours, state), unmarshal(std, state); (err == nil) != (want == nil) {
			t.Fatalf("error %v, want %v", err, want)
		}
		same(t, "state", marshal(ours), marshal(std))
		same(t, "digest", written(ours, more).Sum(nil), written(std, more).Sum(nil))
	})
}

// checkBatches takes messages through every batch call. head is the prefix and the
// source of keys, and message i goes to stream streams[i] of sixteen.
func checkBatches(t *testing.T, a algorithm, r random, head []byte, msgs [][]byte, streams []byte) {
	got := make([]byte, len(msgs)*a.Size())
	a.sumBatch(got, msgs)
	same(t, "SumBatch", got, each(msgs, func(msg []byte) []byte { return a.want(msg) }))
	prefix, want := written(a.ours(), head), each(msgs, func(msg []byte) []byte { return a.want(head, msg) })
	same(t, "AppendBatch", a.appendBatch(nil, prefix, msgs), want)
	same(t, "AppendBatchParts", a.appendParts(nil, prefix, r.cut(msgs, 2+r.IntN(3))...), want)
	same(t, "Key.AppendBatch", a.key(head).AppendBatch(nil, msgs), each(msgs, func(msg []byte) []byte { return a.wantMAC(head, msg) }))

	var ours, std, targets []hash.Hash
	for i := range 8 {
		some := head[:i*len(head)/7]
		ours = append(ours, written(a.ours(), some), hmac.New(a.ours, some))
		std = append(std, written(a.New(), some), stdhmac.New(a.New, some))
	}
	var keys []*hmac.Key
	var tags [][]byte
	for i, msg := range msgs {
		key := head[:int(streams[i])%(len(head)+1)]
		keys, tags, targets = append(keys, a.key(key)), append(tags, a.wantMAC(key, msg)), append(targets, ours[streams[i]%16])
		std[streams[i]%16].Write(msg)
	}
	a.writeBatch(targets, msgs)
	same(t, "WriteBatch", sums(ours), sums(std))
	same(t, "hmac.AppendBatch", hmac.AppendBatch(nil, keys, msgs), slices.Concat(tags...))
	if !hmac.VerifyBatch(make([]bool, len(msgs)), keys, tags, msgs) {
		t.Fatal("VerifyBatch refused the right tags")
	}
}

// Each three bytes of the list are a run of messages: their length, its scale and
// their stream, and how many.
func FuzzBatch(f *testing.F) {
	for i := range algorithms {
		f.Add(byte(i), uint16(i), byte(19*i), []byte{0, 0, 0, 55, 1, 0, 56, 2, 3, 64, 1, 33, 255, 67, 0, 111, 4, 1, 128, 134, 0, 1, 7, 0, 90, 200, 2})
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, headLength byte, list []byte) {
		a, r := pick(which), seeded(uint64(which))
		usePlan(t, plan)
		var msgs [][]byte
		var streams []byte
		for ; len(list) >= 3 && len(msgs) < 300; list = list[3:] {
			for i := range 1 + list[2]%40 {
				msgs, streams = append(msgs, r.bytes(int(list[0])<<(list[1]>>6*2))), append(streams, list[1]+i)
			}
		}
		checkBatches(t, a, r, r.bytes(int(headLength)), msgs, streams)
	})
}

func FuzzChunks(f *testing.F) {
	for i := range algorithms {
		f.Add(byte(i), uint16(i), byte(19*i), uint32(1000*i), uint32(31*i))
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, headLength byte, length, size uint32) {
		a, r := pick(which), seeded(uint64(which))
		usePlan(t, plan)
		each := 1 + int(size%200_000)
		checkChunks(t, a, r.bytes(int(headLength)), r.bytes(int(length%uint32(min(300*each, 3<<20)))), each)
	})
}

// Other CPUs have other widths and thresholds than this one's plans.
func TestOtherWidthsAndThresholds(t *testing.T) {
	seen := map[kernel.FamilyPlan]bool{}
	for seed := range uint64(150 / stride(30)) {
		p := hashtest.RandomPlan(seed)
		t.Run(p.Name, func(t *testing.T) {
			t.Cleanup(hashtest.Use(p.Plan))
			a, r := pick(byte(seed)), seeded(seed)
			if seen[*a.choice()] {
				t.Skip("an earlier seed gave this plan")
			}
			seen[*a.choice()] = true
			data := r.bytes(20_000)
			for _, count := range []int{1, 100}[:2/stride(2)] {
				msgs := append(r.runs(data, count), data[:r.IntN(len(data))], data[:5000])
				checkBatches(t, a, r, r.bytes(boundaryLength(r)), msgs, r.bytes(len(msgs)))
			}
			checkChunks(t, a, r.bytes(r.among(0, 1)), data[:r.IntN(len(data))], r.among(a.Size(), 64, 65, 1000))
			checkKeyBatch(t, a.ours, a.New, r, 1+r.IntN(20), 3, 1+r.IntN(3*a.Size()))
			pairs := r.IntN(100)
			checkPairs(t, make([]byte, 32*pairs), data[:64*pairs])
		})
	}
}

func FuzzKeyed(f *testing.F) {
	for i := range algorithms {
		f.Add(byte(i), uint16(i), repeated(1, 30*i), repeated(2, 25*i), "info", int8(i-1), uint16(100*i))
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, key, msg []byte, info string, iter int8, length uint16) {
		usePlan(t, plan)
		a := pick(which)
		a.checkMAC(t, key, msg, a.wantMAC(key, msg))
		checkKDFs(t, a.ours, a.New, key, msg, info, int(iter%16), 1+int(length%1200))
		checkKeyBatch(t, a.ours, a.New, seeded(uint64(length)), len(key)%40, int(iter%4), 1+int(length%200))
	})
}
