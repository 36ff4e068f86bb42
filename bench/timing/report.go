package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hashcore/hashcore/internal/kernel"
)

// threshold is the customary bound on |t|. Chance exceeds it once in 150,000 tests.
const threshold = 4.5

// printTable gives each call one row, with the kernel on which it did worst.
func printTable(w io.Writer, trials []*trial) {
	var names []string
	byName := map[string][]*trial{}
	for _, t := range trials {
		if byName[t.name] == nil {
			names = append(names, t.name)
		}
		byName[t.name] = append(byName[t.name], t)
	}
	fmt.Fprintln(w, "| call | kernels | largest \\|t\\| | on |\n|---|--:|--:|---|")
	for _, name := range names {
		t := slices.MaxFunc(byName[name], func(a, b *trial) int { return cmp.Compare(a.worst(), b.worst()) })
		if t.kernel == kernel.None {
			fmt.Fprintf(w, "| %s | | %.1f | |\n", name, t.worst())
		} else {
			fmt.Fprintf(w, "| %s | %d | %.1f | %v |\n", name, len(byName[name]), t.worst(), t.kernel)
		}
	}
}

// report prints the table and the verdict, and returns the exit status.
func report(w io.Writer, trials []*trial) int {
	var leaks, missed []string
	printTable(w, trials)
	for _, t := range trials {
		switch flagged := t.worst() > threshold; {
		case flagged && !t.control:
			leaks = append(leaks, fmt.Sprintf("%v (%.1f)", t, t.worst()))
		case !flagged && t.control:
			missed = append(missed, t.name)
		}
	}
	switch {
	case leaks != nil:
		fmt.Fprintf(w, "\nTime depends on the secret (|t| above %v) in: %s.\n", threshold, strings.Join(leaks, "; "))
		return 1
	case missed != nil:
		fmt.Fprintf(w, "\nThis machine is too noisy to tell. Not flagged: %s.\n", strings.Join(missed, "; "))
		return 3
	}
	fmt.Fprintf(w, "\nNo leak showed: only the controls have |t| above %v.\n", threshold)
	return 0
}
