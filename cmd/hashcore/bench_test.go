package main

import (
	"regexp"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashcore/hashcore/internal/testing/workload"
)

func TestBenchRunsEveryChain(t *testing.T) {
	before := runtime.GOMAXPROCS(0)
	r := command("", "bench", "--threads", "1,3", "--iterations", "100")
	for _, name := range []string{"SHA-1", "SHA-256", "HMAC-SHA256", "SHA-384"} {
		rows := regexp.MustCompile(`\n` + name + ` +hashcore( +[\d.]+){2}\n +standard( +[\d.]+){2}\n +speed-up`)
		if r.status != 0 || r.stderr != "" || !rows.MatchString(r.stdout) {
			t.Errorf("no rows for %s in %+v", name, r)
		}
	}
	if after := runtime.GOMAXPROCS(0); after != before {
		t.Errorf("GOMAXPROCS went from %d to %d", before, after)
	}
}

func TestBenchGivesEachThreadAWholeChain(t *testing.T) {
	var hashes atomic.Int64
	timeChain(func(n int) []byte { hashes.Add(int64(n)); return nil }, 3, 100)
	if hashes.Load() != 300 {
		t.Errorf("%d hashes, want 300", hashes.Load())
	}
}

func TestBenchRefusesAWrongDigest(t *testing.T) {
	var stdout, stderr strings.Builder
	c := &console{stdout: &stdout, stderr: &stderr}
	ends := func(b byte) func(int) []byte { return func(int) []byte { return []byte{b} } }
	bench(c, []workload.Chain{{Name: "broken", Ours: ends(1), Std: ends(2)}}, []int{2}, 1)
	if c.close() != 1 || strings.Contains(stdout.String(), "broken") || !strings.Contains(stderr.String(), "different digests") {
		t.Errorf("output %q, errors %q", &stdout, &stderr)
	}
}

func TestBenchTable(t *testing.T) {
	var got strings.Builder
	table := benchTable{&got, []int{1, 2, 6}, 2}
	table.header(1000)
	const ms = time.Millisecond
	table.rows("SHA-1", []time.Duration{0, 50 * ms, 150 * ms}, []time.Duration{4 * ms, 100 * ms, 225 * ms})
	table.footer()
	const want = `Milliseconds for 1000 chained hashes per thread

             threads          1         2        6*
SHA-1        hashcore       0.0      50.0     150.0
             standard       4.0     100.0     225.0
             speed-up         -     2.00x     1.50x

* More threads than the 2 cores here. They take turns, so this does not show scaling.
`
	if got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}
