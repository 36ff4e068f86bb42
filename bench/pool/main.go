// Command pool measures package pool against the alternatives, and prints the
// results as Markdown. It takes about a minute.
//
//	go run ./bench/pool
//	go run ./bench/pool -only uploads,delay
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/hashcore/hashcore"
)

// A section prints one table. It gives each comparison about the given time, or a
// multiple of that time if the work is noisy.
type section struct {
	name  string
	print func(out io.Writer, each time.Duration) error
}

var sections = []section{
	{"many", printManyWriters},
	{"few", printFewWriters},
	{"small", printSmallWrites},
	{"messages", printShortMessages},
	{"spin", printBesideSpinners},
	{"uploads", printUploads},
	{"delay", printDelays},
}

func main() {
	log.SetFlags(0)
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the `tables` to print")
	each := flag.Duration("time", 600*time.Millisecond, "the time for the shortest comparison")
	flag.Parse()

	fmt.Printf("SHA-256 on %s, GOMAXPROCS %d. Each ratio is of speeds: the best slices, then the median slices in brackets.\n",
		hashcore.Active().SHA256, runtime.GOMAXPROCS(0))
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			log.Fatalf("there is no table %q; the tables are %s", name, strings.Join(names, ", "))
		}
		fmt.Println()
		if err := sections[i].print(os.Stdout, *each); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
	}
}
