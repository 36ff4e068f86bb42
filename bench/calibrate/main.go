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
	"os"
	"slices"
	"time"

	"github.com/hashcore/hashcore/bench/internal/suite"
	"github.com/hashcore/hashcore/internal/kernel"
)

// A kernel's cost is the line through its times for two lengths, in blocks.
const short, long = 2, 32

func main() {
	flags := flag.NewFlagSet("calibrate", flag.ExitOnError) // package suite has taken the default set
	total := flags.Duration("time", 30*time.Second, "how long to measure")
	flags.Parse(os.Args[1:])

	plan := kernel.Active()
	ids := slices.Collect(kernel.Usable(plan.CPU.Features))
	ids = slices.DeleteFunc(ids, func(id kernel.ID) bool { return id.Info().ISA == kernel.Portable })
	if len(ids) == 0 {
		log.Fatal("this CPU runs only the portable kernels, so there is nothing to choose")
	}
	sides := []suite.Side{clock}
	for _, id := range ids {
		sides = append(sides, group(id, short), group(id, long))
	}
	timings := suite.Time(*total, sides)
	cycle := timings[0].Best / clockCycles

	fmt.Printf("// %s, at %.2f GHz. Today it has the row %q.\n", suite.Machine(), 1/cycle, plan.Row)
	fmt.Printf("// It is %v.\nmeasured: Costs{", plan.CPU)
	for i, id := range ids {
		if i == 0 || id.Info().Needs != ids[i-1].Info().Needs {
			fmt.Print("\n\t")
		} else {
			fmt.Print(" ")
		}
		cost := fit(timings[1+2*i].Best/cycle, timings[2+2*i].Best/cycle)
		fmt.Printf("%v: {%d, %d},", id, cost.Call, cost.Step)
	}
	fmt.Println("\n},")
}

// fit takes the cycles for the two lengths. A call can seem to cost less than
// nothing, where the CPU overlaps it with the next.
func fit(forShort, forLong float64) kernel.Cost {
	step := (forLong - forShort) / (long - short)
	return kernel.Cost{Call: uint16(math.Round(max(0, forShort-short*step))), Step: uint16(math.Round(step))}
}

// group hashes a message of so many blocks in each of a kernel's lanes.
func group(id kernel.ID, blocks int) suite.Side {
	a := [...]kernel.Algorithm{kernel.SHA1, kernel.SHA256, kernel.SHA512}[id.Info().Family]
	lanes, length := id.Info().Lanes, blocks*a.BlockSize()-a.BlockSize()/2
	msgs := slices.Collect(slices.Chunk(make([]byte, lanes*length), length))
	out, start := make([]byte, lanes*a.StateSize()), []kernel.Lane{{State: *a.IV()}}
	return suite.Repeat(out, func() { kernel.FinishLanes(id, a, out, start, msgs, blocks, nil) })
}

const clockCycles = 8

// clock takes clockCycles for each n: every operation takes one cycle, and waits
// for the one before. Not every machine lets a program count cycles.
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
