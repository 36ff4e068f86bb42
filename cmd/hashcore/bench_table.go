package main

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// A benchTable prints the results of bench, with a column for each thread count.
type benchTable struct {
	w       io.Writer
	threads []int
	cores   int
}

func (t benchTable) header(iterations int) {
	fmt.Fprintf(t.w, "Milliseconds for %s per thread\n\n", count(int64(iterations), "chained hash", "chained hashes"))
	t.row("", "threads", func(i int) string {
		if t.threads[i] > t.cores {
			return fmt.Sprint(t.threads[i], "*")
		}
		return fmt.Sprint(t.threads[i])
	})
}

func (t benchTable) rows(name string, ours, std []time.Duration) {
	milliseconds := func(d time.Duration) string { return fmt.Sprintf("%.1f", d.Seconds()*1000) }
	t.row(name, "hashcore", func(i int) string { return milliseconds(ours[i]) })
	t.row("", "standard", func(i int) string { return milliseconds(std[i]) })
	t.row("", "speed-up", func(i int) string {
		if ours[i] <= 0 || std[i] <= 0 { // a coarse clock, as in an enclave, may not have moved
			return "-"
		}
		return fmt.Sprintf("%.2fx", std[i].Seconds()/ours[i].Seconds())
	})
}

func (t benchTable) footer() {
	if slices.Max(t.threads) > t.cores {
		fmt.Fprintf(t.w, "\n* More threads than the %s here. They take turns, so this does not show scaling.\n",
			count(int64(t.cores), "core", "cores"))
	}
}

func (t benchTable) row(name, label string, cell func(column int) string) {
	fmt.Fprintf(t.w, "%-12s %-8s", name, label)
	for i := range t.threads {
		fmt.Fprintf(t.w, " %9s", cell(i))
	}
	fmt.Fprintln(t.w)
}
