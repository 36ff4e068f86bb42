package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/progress"
	"github.com/hashcore/hashcore/internal/testing/workload"
)

const (
	maxThreads = 1024
	// An enclave has 32 threads in all and aborts if it needs more. The runtime takes a few.
	maxEnclaveThreads = 24
)

func benchCommand(c *console) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench [OPTION]...",
		Short: "Time chained hashes on many threads, beside Go's standard library",
		Long: `Time hashcore and Go's standard library while every thread runs its own chain of hashes,
in which each digest is the next message.`,
		Args:              noOperands,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	threads := cmd.Flags().IntSliceP("threads", "t", []int{1, 2, 6, 12, 24}, "thread counts, a `LIST` with commas")
	iterations := decimal(1_000_000)
	cmd.Flags().VarP(&iterations, "iterations", "n", "run `N` hashes on each thread")
	cmd.RunE = func(*cobra.Command, []string) error {
		limit := maxThreads
		if hashcore.Enclave {
			limit = maxEnclaveThreads
		}
		switch {
		case iterations < 1:
			return errors.New("--iterations must be at least 1")
		case slices.Min(*threads) < 1 || slices.Max(*threads) > limit:
			return fmt.Errorf("--threads must be from 1 to %d", limit)
		}
		bench(c, workload.Chains, *threads, int(iterations))
		return nil
	}
	return cmd
}

// bench times each of chains for each count in threads, and prints the table.
// It prints a chain's rows as soon as they are known.
func bench(c *console, chains []workload.Chain, threads []int, iterations int) {
	table := benchTable{c, threads, cores()}
	table.header(iterations)

	var step atomic.Int64
	defer c.showProgress(progress.StartLine(c.stderr, func() string {
		i := int(step.Load())
		return fmt.Sprintf("run %d of %d: %s on %s", i+1, len(chains)*len(threads),
			chains[i/len(threads)].Name, count(int64(threads[i%len(threads)]), "thread", "threads"))
	}))()

	for i, chain := range chains {
		if c.flush(); c.writeErr != nil {
			return
		}
		var ours, std []time.Duration
		for j, n := range threads {
			step.Store(int64(i*len(threads) + j))
			oursTime, oursEnds := timeChain(chain.Ours, n, iterations)
			stdTime, stdEnds := timeChain(chain.Std, n, iterations)
			if !slices.EqualFunc(oursEnds, stdEnds, bytes.Equal) {
				c.fail(chain.Name + ": hashcore and the standard library ended on different digests")
				return
			}
			ours, std = append(ours, oursTime), append(std, stdTime)
		}
		table.rows(chain.Name, ours, std)
	}
	table.footer()
}

// timeChain runs chain for the given iterations on each of threads threads at once. It returns the
// time until the last thread is done, and the digest on which each ended.
func timeChain(chain func(n int) []byte, threads, iterations int) (time.Duration, [][]byte) {
	// This is what "go test -cpu" does. Otherwise the goroutines would share one thread for each core.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	runtime.GC() // so that this run does not pay for the garbage of the last

	ends := make([][]byte, threads)
	var wg sync.WaitGroup
	start := time.Now()
	for i := range ends {
		wg.Go(func() { ends[i] = chain(iterations) })
	}
	wg.Wait()
	return time.Since(start), ends
}

// A benchTable prints the results of bench, with a column for each thread count.
type benchTable struct {
	w       io.Writer
	threads []int
	cores   int
}

func (t benchTable) header(iterations int) {
	fmt.Fprintf(t.w, "Milliseconds for %s per thread\n\n", count(int64(iterations), "chained hash", "chained hashes"))
	t.row("", "threads", func(i int) string {
		if t.threads[i] > t.cores {
			return fmt.Sprint(t.threads[i], "*")
		}
		return fmt.Sprint(t.threads[i])
	})
}

func (t benchTable) rows(name string, ours, std []time.Duration) {
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }
	t.row(name, "hashcore", func(i int) string { return milliseconds(ours[i]) })
	t.row("", "standard", func(i int) string { return milliseconds(std[i]) })
	t.row("", "speed-up", func(i int) string {
		if ours[i] <= 0 || std[i] <= 0 { // a coarse clock, as in an enclave, may not have moved
			return "-"
		}
		return fmt.Sprintf("%.2fx", std[i].Seconds()/ours[i].Seconds())
	})
}

func (t benchTable) footer() {
	if slices.Max(t.threads) > t.cores {
		fmt.Fprintf(t.w, "\n* More threads than the %s here. They take turns, so this does not show scaling.\n",
			count(int64(t.cores), "core", "cores"))
	}
}

func (t benchTable) row(name, label string, cell func(column int) string) {
	fmt.Fprintf(t.w, "%-12s %-8s", name, label)
	for i := range t.threads {
		fmt.Fprintf(t.w, " %9s", cell(i))
	}
	fmt.Fprintln(t.w)
}
