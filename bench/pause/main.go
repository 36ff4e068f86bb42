// Command pause measures how long a stop-the-world waits for a goroutine that is
// in a long hashcore call, without asynchronous preemption, as in an enclave. It
// needs two cores, and prints a Markdown table.
package main

import (
	"crypto"
	"fmt"
	"hash"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
	"github.com/hashcore/hashcore/treehash"
)

const noPreemption = "asyncpreemptoff=1"

func main() {
	if strings.Contains(os.Getenv("GODEBUG"), noPreemption) {
		measure()
		return
	}
	fmt.Println("| SHA-256, SHA-512 batches on | call | stops | median | 99% | longest |\n|---|---|--:|--:|--:|--:|")
	for _, off := range []string{"", ",cpu.avx512f=off", ",cpu.avx512f=off,cpu.sha=off", ",cpu.all=off"} {
		cmd := exec.Command(os.Args[0])
		cmd.Env, cmd.Stdout = append(os.Environ(), "GODEBUG="+noPreemption+off), os.Stdout
		if err := cmd.Run(); err != nil {
			log.Fatal(err)
		}
	}
}

type family struct {
	id           crypto.Hash
	new          func() hash.Hash
	appendBatch  func([]byte, hash.Hash, [][]byte) []byte
	appendParts  func([]byte, hash.Hash, ...[][]byte) []byte
	appendChunks func([]byte, hash.Hash, []byte, int) []byte
	writeBatch   func([]hash.Hash, [][]byte)
}

var families = []family{
	{crypto.SHA1, sha1.New, sha1.AppendBatch, sha1.AppendBatchParts, sha1.AppendChunks, sha1.WriteBatch},
	{crypto.SHA256, sha256.New, sha256.AppendBatch, sha256.AppendBatchParts, sha256.AppendChunks, sha256.WriteBatch},
	{crypto.SHA512, sha512.New, sha512.AppendBatch, sha512.AppendBatchParts, sha512.AppendChunks, sha512.WriteBatch},
}

// measure prints a row for each call, over all three families.
func measure() {
	const million = 1_000_000
	// The buffers are filled now, so that no page fault is timed.
	data, out := slices.Repeat([]byte{1}, 128<<20), slices.Repeat([]byte{1}, 64<<20)[:0]
	tiny := slices.Collect(slices.Chunk(data[:8*million], 8))
	streams, keys, verdicts := map[crypto.Hash][]hash.Hash{}, map[crypto.Hash][]*hmac.Key{}, slices.Repeat([]bool{true}, million)
	for _, f := range families {
		key, _ := hmac.NewKey(f.id, nil) // NewKey fails only for an unsupported hash.
		keys[f.id] = slices.Repeat([]*hmac.Key{key}, million)
		streams[f.id] = slices.Repeat([]hash.Hash{f.new(), f.new(), f.new(), f.new()}, million/4)
	}
	row := func(name string, call func(f family)) {
		var waits []time.Duration
		for _, f := range families {
			waits = append(waits, quietest(func() { call(f) })...)
		}
		report(name, waits)
	}
	row("128 MiB at once", func(f family) { f.new().Write(data) })
	row("a batch of eight messages of 128 MiB", func(f family) { f.appendBatch(out, f.new(), slices.Repeat([][]byte{data}, 8)) })
	row("a million tiny messages: digests, MACs, writes", func(f family) {
		f.appendBatch(out, f.new(), tiny)
		keys[f.id][0].AppendBatch(out, tiny)
		f.writeBatch(streams[f.id], tiny)
	})
	row("chunks and parts after a prefix, and a key for each", func(f family) {
		prefix := f.new()
		prefix.Write(data[:1])
		f.appendChunks(out, prefix, data, 200)
		f.appendParts(out, prefix, tiny, tiny)
		hmac.VerifyBatch(verdicts, keys[f.id], tiny, tiny)
	})
	row("trees over 128 MiB", func(f family) {
		switch f.id {
		case crypto.SHA1:
			sha256.SumPairs(out[:64<<20], data)
		case crypto.SHA256:
			merkle.RFC6962().Root(data)
		default:
			treehash.NewFSVerity().Write(data)
			treehash.NewGlacier().Write(data)
		}
	})
	row("PBKDF2, one block and sixteen", func(f family) {
		pbkdf2.Key(f.new, "password", nil, 600_000, f.id.Size())
		pbkdf2.Key(f.new, "password", nil, 60_000, 16*f.id.Size())
	})

	// This shows that the method sees a long wait.
	report("control: a loop with no call", quietest(func() {
		for i := range data {
			data[i]++
		}
	}))
}

// quietest runs call several times, and returns the waits from the run whose longest wait
// was shortest. When the host takes a core away, a stop waits for milliseconds whatever
// is running. That happens at random, while a wait that call causes shows in every run.
func quietest(call func()) (best []time.Duration) {
	const tries, limit = 8, time.Millisecond
	for try := 0; try == 0 || try < tries && slices.Max(best) >= limit; try++ {
		if waits := timeStops(call); try == 0 || slices.Max(waits) < slices.Max(best) {
			best = waits
		}
	}
	return best
}

// timeStops stops the world again and again while call runs, and returns how long each
// stop took. That includes reading the memory statistics and restarting the world.
func timeStops(call func()) (waits []time.Duration) {
	var done atomic.Bool
	go func() {
		call()
		done.Store(true)
	}()
	var stats runtime.MemStats
	for len(waits) == 0 || !done.Load() {
		for start := time.Now(); time.Since(start) < 500*time.Microsecond; {
			// Spin: a sleeping thread would give up its core, and its wake-up would be timed.
		}
		start := time.Now()
		runtime.ReadMemStats(&stats)
		waits = append(waits, time.Since(start))
	}
	return waits
}

func report(name string, waits []time.Duration) {
	slices.Sort(waits)
	at := func(percent int) float64 { return waits[(len(waits)-1)*percent/100].Seconds() * 1000 }
	fmt.Printf("| %v, %v | %s | %d | %.2f ms | %.2f ms | %.2f ms |\n", hashcore.Active().SHA256Batch, hashcore.Active().SHA512Batch, name, len(waits), at(50), at(99), at(100))
}
