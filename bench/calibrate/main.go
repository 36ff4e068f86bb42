// Command calibrate times every kernel that this CPU can run, and prints its row
// for the cost table in internal/kernel. Run nothing else meanwhile.
//
//	go run ./bench/calibrate
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A kernel's cost is the line through its times for two lengths, in blocks.
const short, long = 2, 32

func main() {
	total := flag.Duration("time", 30*time.Second, "how long to measure")
	flag.Parse()

	plan := kernel.Active()
	ids := slices.Collect(kernel.Usable(plan.CPU.Features))
	ids = slices.DeleteFunc(ids, func(id kernel.ID) bool { return id.Info().ISA == kernel.Portable })
	if len(ids) == 0 {
		log.Fatal("this CPU runs only the portable kernels, so there is nothing to choose")
	}
	var sides []harness.Side
	for _, id := range ids {
		sides = append(sides, group(id, short), group(id, long))
	}
	cycles, gigahertz := measure(*total, sides)

	fmt.Printf("// %s, at %.2f GHz. Today it has the row %q.\n", harness.Machine(), gigahertz, plan.Row)
	fmt.Printf("// It is %v.\nmeasured: Costs{", plan.CPU)
	for i, id := range ids {
		if i == 0 || id.Info().Needs != ids[i-1].Info().Needs {
			fmt.Print("\n\t")
		} else {
			fmt.Print(" ")
		}
		cost := fit(cycles[2*i], cycles[2*i+1])
		fmt.Printf("%v: {%d, %d},", id, cost.Call, cost.Step)
	}
	fmt.Println("\n},")
}

// measure returns the cycles that each side takes, and the median speed of the clock.
//
// A server changes its clock many times a second, so each side is timed in short trials
// together with a loop of known length. Another thread on the same CPU core spoils many
// trials, and a change of the clock makes a few look too fast. So the result is the trial
// that one in ten beats.
func measure(total time.Duration, sides []harness.Side) (cycles []float64, gigahertz float64) {
	const trial, slice = 500 * time.Microsecond, 40 * time.Microsecond
	var speeds []float64
	trials := make([][]float64, len(sides))
	for start := time.Now(); speeds == nil || time.Since(start) < total; {
		for i, side := range sides {
			timings := harness.Time(harness.WallClock, trial, slice, clock, side)
			speed := clockCycles / timings[0].Best
			trials[i], speeds = append(trials[i], timings[1].Best*speed), append(speeds, speed)
		}
	}
	for _, t := range trials {
		slices.Sort(t)
		cycles = append(cycles, t[len(t)/10])
	}
	slices.Sort(speeds)
	return cycles, speeds[len(speeds)/2]
}

// fit returns the cost of a kernel that takes the given cycles for the two lengths. Where
// the CPU overlaps one call with the next, the fixed cost can seem negative. It is then zero.
func fit(forShort, forLong float64) kernel.Cost {
	step := (forLong - forShort) / (long - short)
	return kernel.Cost{Call: uint16(math.Round(max(0, forShort-short*step))), Step: uint16(math.Round(step))}
}

// group returns a Side that hashes a message of the given number of blocks in each of a
// kernel's lanes.
func group(id kernel.ID, blocks int) harness.Side {
	a := id.Info().Family.Untruncated()
	lanes, length := id.Info().Lanes, blocks*a.BlockSize()-a.BlockSize()/2
	msgs := slices.Collect(slices.Chunk(make([]byte, lanes*length), length))
	out, start := make([]byte, lanes*a.StateSize()), []kernel.Lane{{State: *a.IV()}}
	return harness.Repeat(out, func() { kernel.FinishLanes(id, a, out, start, msgs, blocks, nil) })
}

const clockCycles = 8

// clock is a Side that takes clockCycles for each run, because every operation takes one
// cycle and waits for the one before. Not every machine lets a program count cycles.
func clock(n int) []byte {
	x, y := uint64(n), uint64(n)<<7
	for range n {
		x = bits.RotateLeft64(x, 11) + y
		x = bits.RotateLeft64(x, 2) + y
		x = bits.RotateLeft64(x, 3) + y
		x = bits.RotateLeft64(x, 5) + y
	}
	return []byte{byte(x)}
}
