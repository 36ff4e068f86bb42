// Files measures package filehash, AppendChunksAt and AppendChunksFrom beside the same
// work on crypto/sha256, and prints a Markdown table. The files are in the page cache.
//
//	go run ./bench/files [-time 2s] [-only TEXT]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

// A row is one comparison. Both sides must give the same result.
type row struct {
	work, against  string
	bytes          int64
	baseline, ours suite.Side
}

func main() {
	flags := flag.NewFlagSet("files", flag.ExitOnError) // Package suite has flags of its own.
	duration := flags.Duration("time", 2*time.Second, "how long to measure each row")
	only := flags.String("only", "", "measure only the rows whose work contains this `text`")
	flags.Parse(os.Args[1:])
	if err := run(*duration, *only); err != nil {
		log.Fatal(err)
	}
}

func run(duration time.Duration, only string) error {
	dir, err := os.MkdirTemp("", "hashcore-bench-files")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	folders, err := folderRows(dir)
	if err != nil {
		return err
	}
	pieces, file, err := pieceRows(dir)
	if err != nil {
		return err
	}
	defer file.Close()

	fmt.Printf("%s.\n\n| work | against | baseline | hashcore | best ratio | median ratio |\n|---|---|--:|--:|--:|--:|\n", suite.Machine())
	for _, r := range append(folders, pieces...) {
		if !strings.Contains(r.work, only) {
			continue
		}
		sides := []suite.Side{r.baseline, r.ours}
		if err := suite.Agree(sides); err != nil {
			return fmt.Errorf("%s: %w", r.work, err)
		}
		// A slice is long enough that the side that makes garbage pays for its collection.
		t := suite.TimeInSlices(duration, 20*time.Millisecond, sides)
		fmt.Printf("| %s | %s | %.2f GB/s | %.2f GB/s | %.2f | %.2f |\n", r.work, r.against,
			float64(r.bytes)/t[0].Best, float64(r.bytes)/t[1].Best, t[0].Best/t[1].Best, t[0].Median/t[1].Median)
	}
	return nil
}

// side returns a Side that calls work, which appends its result to the slice it is given.
func side(work func(dst []byte) ([]byte, error)) suite.Side {
	var result []byte
	return func(n int) []byte {
		for range n {
			var err error
			if result, err = work(result[:0]); err != nil {
				panic(err)
			}
		}
		return result
	}
}
