package harness

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/hashcore/hashcore"
)

// Main parses the command line, measures the rows that it selects, and prints each
// as it finishes. byDefault is the pattern that applies without -run. Each peer adds a column.
func Main(rows []Row, byDefault string, peers []Peer) {
	log.SetFlags(0)
	pattern := flag.String("run", byDefault, "measure the rows whose names match this `regexp`")
	list := flag.Bool("list", false, "print the names of all rows")
	total := flag.Duration("time", 1500*time.Millisecond, "how long to measure a row")
	everyCase := flag.Bool("cases", false, "print every case of a row, not only the worst")
	profile := flag.String("cpuprofile", "", "write a CPU profile to this `file`")
	child := flag.Bool("child", false, "internal: print no heading, and take a row's variables as set")
	flag.Parse()
	wanted, err := regexp.Compile(*pattern)
	if err != nil {
		log.Fatal(err)
	}
	if *list {
		for _, r := range rows {
			fmt.Println(r.Name)
		}
		return
	}
	rows = slices.DeleteFunc(rows, func(r Row) bool { return !wanted.MatchString(r.Name) })
	if len(rows) == 0 || flag.NArg() > 0 {
		log.Fatal("select rows with -run REGEXP; -list prints their names")
	}
	if *profile != "" {
		Check(pprof.StartCPUProfile(Must(os.Create(*profile))))
		defer pprof.StopCPUProfile()
	}

	if !*child {
		printHeading(peers)
	}
	for _, r := range rows {
		runtime.GC() // so that no row pays for the garbage of the one before
		switch {
		case r.Env != nil && !*child:
			r.printInChild()
		case r.Report != nil:
			printCells(r.Name, "", "", r.Report(*total))
		default:
			r.print(peers, *total, *everyCase)
		}
	}
}

// printInChild runs this program again for r alone. Kernels are chosen at start-up, so
// only a new process can have others.
func (r Row) printInChild() {
	cmd := exec.Command(os.Args[0], append(os.Args[1:], "-child", "-cpuprofile=", "-run=^"+regexp.QuoteMeta(r.Name)+"$")...)
	cmd.Env, cmd.Stdout, cmd.Stderr = append(os.Environ(), r.Env...), os.Stdout, os.Stderr
	Check(cmd.Run())
}

// print measures r, and prints its worst case or every case.
func (r Row) print(peers []Peer, total time.Duration, everyCase bool) {
	var setup Setup
	defer setup.Close()
	cases := r.Cases(&setup)
	groups := [][]Case{cases}
	if everyCase {
		groups = slices.Collect(slices.Chunk(cases, 1))
	}
	for _, group := range groups {
		res, name := r.worst(group, peers, total), r.Name
		if len(cases) > 1 {
			name += " (" + res.Name + ")"
		}
		ratio := func(theirs, ours float64) string { return fmt.Sprintf("%.2f", theirs/ours) }
		cells := []string{name, cmp.Or(r.Against, "Go"), res.speed(res.baseline), res.speed(res.ours),
			ratio(res.baseline.Best, res.ours.Best), ratio(res.baseline.Median, res.ours.Median), ratio(res.baseline.Mean, res.ours.Mean)}
		for _, p := range peers {
			cell := ""
			if t, ok := res.peers[p.Name]; ok {
				cell = ratio(t.Best, res.ours.Best) + " (" + ratio(t.Median, res.ours.Median) + ")"
			}
			cells = append(cells, cell)
		}
		printCells(cells...)
	}
}

// speed formats the best slice of t.
func (c Case) speed(t Timing) string {
	each := t.Best / float64(max(c.Items, 1))
	switch {
	case c.Items == 0 && c.Bytes > 0:
		return fmt.Sprintf("%.2f GB/s", float64(c.Bytes)/t.Best)
	case each >= 1e6:
		return fmt.Sprintf("%.1f ms", each/1e6)
	case each >= 1e3:
		return fmt.Sprintf("%.2f µs", each/1e3)
	}
	return fmt.Sprintf("%.1f ns", each)
}

func printCells(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// printHeading prints the machine, its kernels and the names of the columns.
func printHeading(peers []Peer) {
	t := hashcore.Active()
	fmt.Printf("%s; SHA-1 on %v, SHA-256 on %v, SHA-512 on %v.\n\n", Machine(), t.SHA1, t.SHA256, t.SHA512)
	cells := []string{"work", "against", "baseline", "hashcore", "best ratio", "median ratio", "mean ratio"}
	for _, p := range peers {
		cells = append(cells, p.Name)
	}
	printCells(cells...)
	fmt.Println("|---|---" + strings.Repeat("|--:", len(cells)-2) + "|")
}

// Machine names the CPU and the Go version.
func Machine() string {
	cpu := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // Without this file, the architecture is the name.
	for line := range strings.Lines(string(info)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == "model name" {
			cpu = strings.TrimSpace(value)
		}
	}
	return fmt.Sprintf("%s, %d cores, %s", cpu, runtime.NumCPU(), runtime.Version())
}
