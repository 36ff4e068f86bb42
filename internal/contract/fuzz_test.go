package contract

import (
	"hash"
	"testing"
)

// pick maps a fuzzed byte to an algorithm.
func pick(b byte) algorithm { return algorithms[int(b)%len(algorithms)] }

// Each step is two bytes: an operation and a length.
func FuzzOperations(f *testing.F) {
	for i := range algorithms {
		f.Add(byte(i), []byte{0, 55, 2, 0, 0, 1, 4, 0, 1, 200, 5, 0, 0, 64, 6, 0, 2, 0, 3, 0, 1, 16})
	}
	f.Fuzz(func(t *testing.T, which byte, steps []byte) {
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

// Each message is two bytes of the plan: its length, and then its stream.
func FuzzBatch(f *testing.F) {
	for i := range algorithms {
		f.Add(byte(i), byte(19*i), []byte{0, 0, 55, 1, 56, 2, 64, 1, 255, 67, 111, 4, 112, 5, 128, 134, 1, 7, 9, 200, 3, 0})
	}
	f.Fuzz(func(t *testing.T, which, headLength byte, plan []byte) {
		a, r := pick(which), seeded(uint64(which))
		head := r.bytes(int(headLength))
		var ours, std, targets []hash.Hash
		for i := range 16 {
			ours, std = append(ours, written(a.ours(), head[:i*len(head)/15])), append(std, written(a.New(), head[:i*len(head)/15]))
		}
		var msgs [][]byte
		for ; len(plan) >= 2; plan = plan[2:] {
			msg, stream := r.bytes(int(plan[0])+int(plan[1]>>6)<<8), plan[1]%16
			msgs, targets = append(msgs, msg), append(targets, ours[stream])
			std[stream].Write(msg)
		}

		got := make([]byte, len(msgs)*a.Size())
		a.sumBatch(got, msgs)
		same(t, "SumBatch", got, each(msgs, func(msg []byte) []byte { return a.want(msg) }))
		same(t, "AppendBatch", a.appendBatch(nil, written(a.ours(), head), msgs), each(msgs, func(msg []byte) []byte { return a.want(head, msg) }))
		same(t, "Key.AppendBatch", a.key(head).AppendBatch(nil, msgs), each(msgs, func(msg []byte) []byte { return a.wantMAC(head, msg) }))
		a.writeBatch(targets, msgs)
		same(t, "WriteBatch", sums(ours), sums(std))
	})
}

func FuzzKeyed(f *testing.F) {
	for i := range algorithms {
		f.Add(byte(i), repeated(1, 30*i), repeated(2, 25*i), "info", int8(i-1), uint16(100*i))
	}
	f.Fuzz(func(t *testing.T, which byte, key, msg []byte, info string, iter int8, length uint16) {
		a := pick(which)
		a.checkMAC(t, key, msg, a.wantMAC(key, msg))
		checkKDFs(t, a.ours, a.New, key, msg, info, int(iter%16), 1+int(length%1200))
	})
}
