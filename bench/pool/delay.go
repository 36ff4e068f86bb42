package main

import (
	"fmt"
	"hash"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/hashcore/hashcore/sha256"
)

// The first goroutine, and every fourth after it, makes long writes. The others make short ones.
const (
	shortWrite = 8 << 10
	longWrite  = 1 << 20
)

// printDelays prints how long one Write takes while every goroutine writes without
// a break. With more goroutines than cores they must take turns. Without a pool, a
// few writes then wait for whole time slices. With one, many writes wait briefly.
func printDelays(out io.Writer, each time.Duration) error {
	fmt.Fprintln(out, "| goroutines | write | hash | writes | median, µs | 99th percentile | 99.9th | longest |\n|--:|---|---|--:|--:|--:|--:|--:|")
	for _, goroutines := range []int{2, 8, 64} {
		names := []string{"unwrapped", "pooled"}
		delays := []map[int]timing{
			writeDelays(goroutines, sha256.New, 2*each),
			writeDelays(goroutines, pooled(), 2*each),
		}
		for _, size := range []int{shortWrite, longWrite} {
			for i, name := range names {
				t := delays[i][size]
				slices.Sort(t)
				fmt.Fprintf(out, "| %d | %s | %s | %d |", goroutines, sizeName(size), name, len(t))
				for _, fraction := range []float64{0.5, 0.99, 0.999, 1} {
					fmt.Fprintf(out, " %d |", t[int(fraction*float64(len(t)-1))].Microseconds())
				}
				fmt.Fprintln(out)
			}
		}
	}
	return nil
}

// writeDelays lets goroutines write for the given time, and returns the duration of
// every Write by its size. A Write is timed from the end of the one before it, so
// that all of a goroutine's waiting is counted.
func writeDelays(goroutines int, newHash func() hash.Hash, total time.Duration) map[int]timing {
	buffers := randomBuffers(goroutines, longWrite)
	delays := make([]timing, goroutines)
	var running sync.WaitGroup
	start := time.Now()
	for i := range goroutines {
		if i%4 != 0 {
			buffers[i] = buffers[i][:shortWrite]
		}
		running.Go(func() {
			h := newHash()
			var mine timing
			for before := time.Since(start); len(mine) == 0 || before < total; {
				h.Write(buffers[i])
				after := time.Since(start)
				mine, before = append(mine, after-before), after
			}
			delays[i] = mine
		})
	}
	running.Wait()
	bySize := map[int]timing{}
	for i, buffer := range buffers {
		bySize[len(buffer)] = append(bySize[len(buffer)], delays[i]...)
	}
	return bySize
}
