// Command sweep looks for the inputs on which a batch call loses to a loop.
//
// It times every batch call, on 1 to 70 messages of 0 to 4,096 bytes, against the
// loop of hashcore's single calls that a user would otherwise write. For each call
// it prints the worst ratios for messages of up to 64 bytes and for longer ones.
// A ratio above 1 means that the batch is faster. The last rows check that the speed
// does not depend on where the messages lie in memory.
//
//	go run ./bench/sweep
//	go run ./bench/sweep -quick -run 'sha256.*Chunks' -worst 5
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

// A row is one line of the table.
type row struct {
	name string
	// accepts reports whether the row is measured on a shape. Nil accepts every shape.
	accepts func(shape) bool
	// sides returns the baseline and the call under test, for the given messages.
	sides func(msgs [][]byte) (baseline, batch suite.Side)
}

// A trial is one row's measurement on one shape.
type trial struct {
	shape        shape
	best, median float64 // the baseline's time divided by the batch's
}

// A stage is one step in the search for the worst shapes. Short measurements are
// noisy, so each stage measures the worst trials of the stage before for longer.
type stage struct {
	keep         int // how many trials enter this stage
	total, slice time.Duration
}

var (
	fullSearch = []stage{
		{1 << 30, 0, 10 * time.Microsecond},
		{60, 1500 * time.Microsecond, 50 * time.Microsecond},
		{15, 8 * time.Millisecond, 100 * time.Microsecond},
		{5, 40 * time.Millisecond, 250 * time.Microsecond},
	}
	quickSearch = []stage{
		{1 << 30, 0, 10 * time.Microsecond},
		{20, time.Millisecond, 50 * time.Microsecond},
		{4, 12 * time.Millisecond, 100 * time.Microsecond},
	}
)

func main() {
	log.SetFlags(0)
	flags := flag.NewFlagSet("sweep", flag.ExitOnError)
	pattern := flags.String("run", "", "measure only the rows whose name matches this `regexp`")
	quick := flags.Bool("quick", false, "try fewer counts, and measure them for less time")
	listed := flags.Int("worst", 2, "print this `number` of worst cases in each cell")
	flags.Parse(os.Args[1:])
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		log.Fatal(err)
	}
	counts, search := allCounts(), fullSearch
	if *quick {
		counts, search = quickCounts, quickSearch
	}

	fmt.Printf("%s. Each case gives the best ratio, the median ratio in brackets, and count x bytes.\n\n", suite.Machine())
	fmt.Println("| call | worst, up to 64 bytes | worst, above 64 bytes |\n|---|---|---|")
	short, long := shortShapes(counts), longShapes(counts)
	for _, r := range slices.Concat(loopRows(), placementRows()) {
		if wanted.MatchString(r.name) {
			fmt.Printf("| %s | %s | %s |\n", r.name,
				describe(worstTrials(r, short, search, *listed)), describe(worstTrials(r, long, search, *listed)))
		}
	}
}

// worstTrials returns the n shapes on which r has the lowest ratio, worst first.
func worstTrials(r row, shapes []shape, search []stage, n int) []trial {
	var trials []trial
	for _, s := range shapes {
		if r.accepts == nil || r.accepts(s) {
			trials = append(trials, trial{shape: s})
		}
	}
	for _, st := range search {
		trials = trials[:min(len(trials), max(st.keep, n))]
		for i := range trials {
			t := &trials[i]
			baseline, batch := r.sides(t.shape.messages())
			timings := suite.TimeInSlices(st.total, st.slice, []suite.Side{baseline, batch})
			t.best, t.median = timings[0].Best/timings[1].Best, timings[0].Median/timings[1].Median
		}
		slices.SortFunc(trials, func(a, b trial) int { return cmp.Compare(a.best, b.best) })
	}
	return trials[:min(len(trials), n)]
}

// describe formats trials as one cell of the table.
func describe(trials []trial) string {
	var cases []string
	for _, t := range trials {
		cases = append(cases, fmt.Sprintf("%.2f (%.2f) %s", t.best, t.median, t.shape.name))
	}
	return strings.Join(cases, "; ")
}
