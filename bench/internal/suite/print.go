package suite

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/hashcore/hashcore"
)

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

func printCells(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHeadings(cells ...string) {
	printCells(cells...)
	fmt.Println("|---" + strings.Repeat("|--:", len(cells)-1) + "|")
}

// printHead prints the machine, its kernels and the table's headings.
func printHead(peers []Peer) {
	t := hashcore.Active()
	fmt.Printf("%s; SHA-1 on %v, SHA-256 on %v, SHA-512 on %v.\n\n", Machine(), t.SHA1, t.SHA256, t.SHA512)
	cells := []string{"work", "baseline", "hashcore", "best ratio", "median ratio"}
	for _, p := range peers {
		cells = append(cells, p.Name)
	}
	printHeadings(cells...)
}

func printRow(r Result, newSection bool, peers []Peer) {
	if newSection {
		fmt.Println("| **" + r.Section + "**" + strings.Repeat(" |", 5+len(peers)))
	}
	cells := []string{r.Name, r.Speed(r.Std), r.Speed(r.Ours),
		fmt.Sprintf("%.2f", r.Ratio(r.Std)), fmt.Sprintf("%.2f", r.Std.Median/r.Ours.Median)}
	for _, p := range peers {
		cell := ""
		if t, ok := r.Peers[p.Name]; ok {
			cell = fmt.Sprintf("%.2f (%.2f)", r.Ratio(t), t.Median/r.Ours.Median)
		}
		cells = append(cells, cell)
	}
	printCells(cells...)
}

// Speed formats the best slice of t, as a time for each item or as throughput.
func (r Result) Speed(t Timing) string {
	if r.Per == 0 {
		return fmt.Sprintf("%.2f GB/s", float64(r.Bytes)/t.Best)
	}
	return fmt.Sprintf("%.1f ns", t.Best/float64(r.Per))
}
