// Command trees times the packages merkle and treehash against other code for the same
// work, and prints a Markdown table. Its tests compare their results with those of other
// people's programs. Unlike its parent folder, it needs no cgo.
//
//	go run -C bench/peers ./trees
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/bench/internal/suite"
)

// A row is one line of the table.
type row struct {
	work, against string
	// sides makes the row's input. It runs only when the row does, so that the garbage
	// collector has no other row's input to mark.
	sides func() (theirs, ours suite.Side)
}

func rows() []row { return slices.Concat(logRows(), sszRows(), fileRows()) }

func main() {
	flags := flag.NewFlagSet("trees", flag.ExitOnError) // Package suite has flags in the default set.
	timePerRow := flags.Duration("time", 2*time.Second, "how long to time each row")
	only := flags.String("run", "", "time only the rows that contain this `text`")
	flags.Parse(os.Args[1:])
	fmt.Printf("%s; SHA-256 batches on %v.\n\n", suite.Machine(), hashcore.Active().SHA256Batch)
	fmt.Println("| work | against | theirs | hashcore | best ratio | median ratio |\n|---|---|--:|--:|--:|--:|")
	for _, r := range rows() {
		if !strings.Contains(r.work, *only) {
			continue
		}
		theirs, ours := r.sides()
		t, err := suite.Compare(*timePerRow, []suite.Side{theirs, ours})
		if err != nil {
			log.Fatalf("%s: %v", r.work, err)
		}
		fmt.Printf("| %s | %s | %v | %v | %.2f | %.2f |\n", r.work, r.against,
			rounded(t[0].Best), rounded(t[1].Best), t[0].Best/t[1].Best, t[0].Median/t[1].Median)
	}
}

// rounded returns a time with three significant digits.
func rounded(nanoseconds float64) time.Duration {
	d, unit := time.Duration(nanoseconds), time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}

// repeat returns the Side that calls work.
func repeat(work func() [32]byte) suite.Side {
	return func(n int) []byte {
		var result [32]byte
		for range n {
			result = work()
		}
		return result[:]
	}
}

// randomBytes returns the same n bytes on every call.
func randomBytes(n int) []byte {
	data := make([]byte, n)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// split cuts data into slices of size bytes.
func split(data []byte, size int) [][]byte { return slices.Collect(slices.Chunk(data, size)) }

// must returns v, and panics if err is not nil.
func must[T any](v T, err error) T {
	check(err)
	return v
}

// check panics if err is not nil.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
