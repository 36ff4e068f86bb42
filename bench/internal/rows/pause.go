package rows

import (
	"fmt"
	"hash"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// pauseRows returns the rows that measure how long a stop-the-world waits for a goroutine
// that is in a long call, without asynchronous preemption, as in an enclave. They need two cores.
func pauseRows() (rows []Row) {
	for _, off := range []string{"", ",cpu.avx512f=off", ",cpu.avx512f=off,cpu.sha=off", ",cpu.all=off"} {
		godebug := "GODEBUG=asyncpreemptoff=1" + off
		rows = append(rows, Row{Name: "pause/" + godebug, Env: []string{godebug}, Report: reportPauses, Heavy: true})
	}
	return rows
}

// reportPauses gives the waits for each kind of call, over all three families.
func reportPauses(time.Duration) string {
	const million = 1_000_000
	// The buffers are filled now, so that no page fault is timed.
	data, out := slices.Repeat([]byte{1}, 128<<20), slices.Repeat([]byte{1}, 64<<20)[:0]
	tiny, verdicts := split(data[:8*million], 8), slices.Repeat([]bool{true}, million)
	waits := map[string][]time.Duration{}
	measure := func(name string, call func()) { waits[name] = append(waits[name], quietest(call)...) }
	for _, f := range Families {
		keys := slices.Repeat([]*hmac.Key{harness.Must(hmac.NewKey(f.Hash, nil))}, million)
		streams := slices.Repeat([]hash.Hash{f.newHash(), f.newHash(), f.newHash(), f.newHash()}, million/4)
		measure("128 MiB at once", func() { f.newHash().Write(data) })
		measure("eight messages of 128 MiB", func() { f.appendBatch(out, f.newHash(), slices.Repeat([][]byte{data}, 8)) })
		measure("a million tiny messages", func() {
			f.appendBatch(out, f.newHash(), tiny)
			keys[0].AppendBatch(out, tiny)
			f.writeBatch(streams, tiny)
		})
		measure("chunks, parts and a key for each", func() {
			prefix := f.newHash()
			prefix.Write(data[:1])
			f.appendChunks(out, prefix, data, 200)
			f.appendParts(out, prefix, tiny, tiny)
			hmac.VerifyBatch(verdicts, keys, tiny, tiny)
		})
		measure("PBKDF2", func() {
			harness.Must(pbkdf2.Key(f.newHash, "password", nil, 600_000, f.Hash.Size()))
			harness.Must(pbkdf2.Key(f.newHash, "password", nil, 60_000, 16*f.Hash.Size()))
		})
	}
	measure("trees", func() {
		harness.Check(sha256.SumPairs(out[:64<<20], data))
		harness.Must(merkle.RFC6962().Root(data))
		treehash.NewFSVerity().Write(data)
		treehash.NewGlacier().Write(data)
	})
	measure("a loop with no call, which shows that the method sees a long wait", func() {
		for i := range data {
			data[i]++
		}
	})
	return percentiles(waits)
}

// percentiles describes each list of waits, in the order of their names.
func percentiles(waits map[string][]time.Duration) string {
	var lines []string
	for name, w := range waits {
		slices.Sort(w)
		at := func(percent int) int64 { return w[(len(w)-1)*percent/100].Microseconds() }
		lines = append(lines, fmt.Sprintf("%s: median %d µs, 99th percentile %d, longest %d", name, at(50), at(99), at(100)))
	}
	slices.Sort(lines)
	return strings.Join(lines, "<br>")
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
