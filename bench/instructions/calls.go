package main

import (
	stdhmac "crypto/hmac"
	stdpbkdf2 "crypto/pbkdf2"
	stdsha1 "crypto/sha1"
	stdsha256 "crypto/sha256"
	stdsha512 "crypto/sha512"
	"hash"
	"runtime"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// A workload runs in two sizes, from and to. Counting the difference between them leaves
// out the fixed cost of a call.
type workload struct {
	name      string
	from, to  int
	std, ours func(n int)
	stream    bool // whether it measures the block loop of one long message
}

func workloads() []workload {
	data, out := make([]byte, 16*sha512.BlockSize), make([]byte, 0, sha512.Size)
	var all []workload
	family := func(name string, stdNew, ourNew func() hash.Hash, stdSums, ourSums func(n int, msg []byte)) {
		blockSize := stdNew().BlockSize()
		short := func(sums func(int, []byte)) func(int) { return func(n int) { sums(n, data[:32]) } }
		long := func(sums func(int, []byte)) func(int) { return func(n int) { sums(1, data[:n*blockSize]) } }
		mac := func(h hash.Hash) func(int) {
			return func(n int) {
				for range n {
					h.Reset()
					h.Write(data[:32])
					h.Sum(out)
				}
			}
		}
		all = append(all,
			workload{name: name + " of 32 bytes", from: 1, to: 2, std: short(stdSums), ours: short(ourSums)},
			workload{name: name + ", a block", from: 8, to: 16, std: long(stdSums), ours: long(ourSums), stream: true},
			workload{name: "HMAC-" + name + " of 32 bytes, key set", from: 1, to: 2,
				std: mac(stdhmac.New(stdNew, data[:32])), ours: mac(hmac.New(ourNew, data[:32]))},
			workload{name: "PBKDF2-" + name + ", an iteration", from: 2, to: 34,
				std:  func(n int) { harness.Must(stdpbkdf2.Key(stdNew, "password", data[:16], n, 20)) },
				ours: func(n int) { harness.Must(pbkdf2.Key(ourNew, "password", data[:16], n, 20)) }},
		)
	}
	// The loops are written out so that they make direct calls, as a program would.
	family("SHA-1", stdsha1.New, sha1.New, func(n int, msg []byte) {
		for range n {
			stdsha1.Sum(msg)
		}
	}, func(n int, msg []byte) {
		for range n {
			sha1.Sum(msg)
		}
	})
	family("SHA-256", stdsha256.New, sha256.New, func(n int, msg []byte) {
		for range n {
			stdsha256.Sum256(msg)
		}
	}, func(n int, msg []byte) {
		for range n {
			sha256.Sum256(msg)
		}
	})
	family("SHA-512", stdsha512.New, sha512.New, func(n int, msg []byte) {
		for range n {
			stdsha512.Sum512(msg)
		}
	}, func(n int, msg []byte) {
		for range n {
			sha512.Sum512(msg)
		}
	})

	msgs, sums := slices.Collect(slices.Chunk(data, 64)), make([][sha256.Size]byte, 8)
	return append(all, workload{name: "SHA-256 of 64 bytes, in a batch", from: 4, to: 8,
		std: func(n int) {
			for i, m := range msgs[:n] {
				sums[i] = stdsha256.Sum256(m)
			}
		},
		ours: func(n int) { sha256.Sum256Batch(sums[:n], msgs[:n]) }})
}

// calls returns four calls for each workload: Go's in its two sizes, and then ours.
func calls() (all []func()) {
	for _, w := range workloads() {
		all = append(all, func() { w.std(w.from) }, func() { w.std(w.to) }, func() { w.ours(w.from) }, func() { w.ours(w.to) })
	}
	return all
}

// rounds is how often each call is made. Only the shortest run counts, because the
// allocator sometimes takes a slow path.
const rounds = 4

// The trace is read for the first thread only.
func init() { runtime.LockOSThread() }

func makeCalls() {
	all := calls()
	for range rounds {
		for _, call := range all {
			mark()
			call()
			mark()
		}
	}
}

// mark shows in the trace where a call starts and ends. It is one instruction long.
//
//go:noinline
func mark() {}
