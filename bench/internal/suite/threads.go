package suite

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/hashcore/hashcore/bench/internal/control"
	"github.com/hashcore/hashcore/internal/testing/workload"
)

// Processes share no memory. So if threads are slower than as many processes,
// the threads share something that one of them writes.

var chainChild = flag.String("chain", "", "internal: run a slice of the chain with this `name` for each line of input")

var threadChains = slices.Concat(workload.Chains, []workload.Chain{{Name: "SHA-256 with the shared method struct (control)", Ours: control.Chain}})

// chainSlice is the number of hashes in one turn. A turn takes much longer than waking
// a thread or a process does.
const chainSlice = 100_000

// runChainChild runs one turn of a chain for each line of input, and answers with a line.
func runChainChild() error {
	i := slices.IndexFunc(threadChains, func(c workload.Chain) bool { return c.Name == *chainChild })
	if i < 0 {
		return fmt.Errorf("no chain is named %q", *chainChild)
	}
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		threadChains[i].Ours(chainSlice)
		fmt.Println()
	}
	return nil
}

func printThreads() error {
	fmt.Println()
	printHeadings("chain", "N", "N processes", "N threads", "best ratio", "median ratio")
	for _, c := range threadChains {
		for n := 2; n/2 < runtime.NumCPU(); n *= 2 {
			n := min(n, runtime.NumCPU())
			processes, threads, err := threadsAndProcesses(c, n)
			if err != nil {
				return err
			}
			printCells(c.Name, fmt.Sprint(n), fmt.Sprintf("%.1f ns", processes.Best), fmt.Sprintf("%.1f ns", threads.Best),
				fmt.Sprintf("%.2f", threads.Best/processes.Best), fmt.Sprintf("%.2f", threads.Median/processes.Median))
		}
	}
	return nil
}

// threadsAndProcesses times the chain c on n processes and on n threads, in turns.
func threadsAndProcesses(c workload.Chain, n int) (processes, threads Timing, err error) {
	var starts []io.Writer
	var ends []io.Reader
	for range n {
		cmd := exec.Command(os.Args[0], "-chain", c.Name)
		start, inErr := cmd.StdinPipe()
		end, outErr := cmd.StdoutPipe()
		if err = errors.Join(inErr, outErr, cmd.Start()); err != nil {
			return
		}
		defer cmd.Wait()
		defer start.Close()
		starts, ends = append(starts, start), append(ends, end)
	}

	var inProcesses, inThreads []float64
	newline := []byte{'\n'}
	for begin := time.Now(); len(inThreads) == 0 || time.Since(begin) < *timePerRow; {
		t0 := time.Now()
		for _, start := range starts {
			if _, err = start.Write(newline); err != nil {
				return
			}
		}
		for _, end := range ends {
			if _, err = end.Read(newline); err != nil {
				return
			}
		}
		t1 := time.Now()
		var wg sync.WaitGroup
		for range n {
			wg.Go(func() { c.Ours(chainSlice) })
		}
		wg.Wait()
		inThreads = append(inThreads, float64(time.Since(t1))/chainSlice)
		inProcesses = append(inProcesses, float64(t1.Sub(t0))/chainSlice)
	}
	return summarise(inProcesses), summarise(inThreads), nil
}
