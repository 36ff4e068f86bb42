// This program compares the speed of a hashcore binary with that of openssl, fsverity and sha256sum,
// and prints a Markdown table. It writes 3 GiB of data and 1.1 million empty files to a temporary
// folder. Run nothing else meanwhile.
//
//	go run ./bench/command [-rows REGEXP] [-keep DIR] PATH/TO/hashcore
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

// A row is one comparison in the table. Its two command lines are run alternately, so that a change
// in the machine's load affects both.
type row struct {
	name         string
	turns        int          // how many times each side is measured
	prepare      func() error // creates the input files
	theirs, ours []string     // the baseline's command line, and hashcore's
	baselineRuns int          // runs of theirs in one measurement, so that both sides hash as many files
}

func main() {
	log.SetFlags(0)
	only := flag.String("rows", "", "measure only the rows that match `REGEXP`")
	keep := flag.String("keep", "", "keep the files in `DIR`, for the next run")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: command [-rows REGEXP] [-keep DIR] PATH/TO/hashcore")
	}
	if err := run(flag.Arg(0), *only, *keep); err != nil {
		log.Fatal(err)
	}
}

func run(hashcore, only, dir string) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "hashcore-bench"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	} else if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	all, err := rows(hashcore, dir)
	if err != nil {
		return err
	}
	fmt.Printf("%s\n\n| work | against | theirs, ms | ours, ms | best ratio | median ratio |\n|---|---|--:|--:|--:|--:|\n", suite.Machine())
	for _, r := range all {
		if chosen.MatchString(r.name) {
			if err := r.measure(); err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
		}
	}
	return nil
}

func rows(hashcore, dir string) ([]row, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	src := filepath.Join(strings.TrimSpace(string(goroot)), "src") + "/"
	var tree, eight []string
	err = filepath.WalkDir(src, func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			tree = append(tree, path)
		}
		return err
	})
	for i := range 8 {
		eight = append(eight, filepath.Join(dir, fmt.Sprint("part", i)))
	}
	tiny, large := filepath.Join(dir, "tiny"), filepath.Join(dir, "large")
	smallFolder, largeFolder := filepath.Join(dir, "some"), filepath.Join(dir, "many")

	sum := func(args ...string) []string { return append([]string{hashcore, "sum"}, args...) }
	openssl := func(algorithm string, files ...string) []string {
		return append([]string{"openssl", "dgst", "-" + algorithm}, files...)
	}
	noPreparation := func() error { return nil }
	folders := func() error { return errors.Join(emptyFiles(smallFolder, 100_000), emptyFiles(largeFolder, 1_000_000)) }
	return []row{
		{fmt.Sprintf("Go's `src`, %d files as arguments", len(tree)), 30, noPreparation, openssl("sha256", tree...), sum(tree...), 1},
		{"Go's `src`, with `-r`", 30, noPreparation, openssl("sha256", tree...), sum("-r", src), 1},
		{"eight files of 256 MiB", 5, randomFiles(256<<20, eight...), openssl("sha256", eight...), sum(eight...), 1},
		{"one file of 1 GiB", 5, randomFiles(1<<30, large), openssl("sha256", large), sum(large), 1},
		{"1 GiB, `-a sha512`", 5, randomFiles(1<<30, large), openssl("sha512", large), sum("-a", "sha512", large), 1},
		{"1 GiB, `-a fs-verity`", 5, randomFiles(1<<30, large), []string{"fsverity", "digest", large}, sum("-a", "fs-verity", large), 1},
		{"a folder of a million empty files, against ten runs on 100,000", 3, folders, sum("-r", smallFolder), sum("-r", largeFolder), 10},
		{"one tiny file", 300, randomFiles(100, tiny), []string{"sha256sum", tiny}, sum(tiny), 1},
	}, err
}

func (r row) measure() error {
	if err := r.prepare(); err != nil {
		return err
	}
	var theirs, ours []float64
	for range r.turns {
		a, errA := milliseconds(r.theirs, r.baselineRuns)
		b, errB := milliseconds(r.ours, 1)
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		theirs, ours = append(theirs, a), append(ours, b)
	}
	slices.Sort(theirs)
	slices.Sort(ours)
	_, err := fmt.Printf("| %s | `%s` | %.1f | %.1f | %.2f | %.2f |\n",
		r.name, filepath.Base(r.theirs[0]), theirs[0], ours[0], theirs[0]/ours[0], theirs[r.turns/2]/ours[r.turns/2])
	return err
}

// milliseconds runs the command line args repeatedly, with its output going to a pipe, and returns
// the total time. runs is the number of repetitions.
func milliseconds(args []string, runs int) (float64, error) {
	start := time.Now()
	for range runs {
		cmd := exec.Command(args[0], args[1:]...)
		cmd.Stdout, cmd.Stderr = io.Discard, os.Stderr
		if err := cmd.Run(); err != nil {
			return 0, err
		}
	}
	return time.Since(start).Seconds() * 1000, nil
}

// randomFiles returns a function that fills each file with size random bytes.
// A file that already has that size is kept.
func randomFiles(size int64, paths ...string) func() error {
	return func() error {
		random := rand.NewChaCha8([32]byte{})
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil && info.Size() == size {
				continue
			}
			f, err := os.Create(path)
			if err != nil {
				return err
			}
			_, err = io.CopyN(f, random, size)
			if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
				return err
			}
		}
		return nil
	}
}

// emptyFiles creates n empty files in dir. It does nothing if the last of them already exists.
func emptyFiles(dir string, n int) error {
	name := func(i int) string { return filepath.Join(dir, fmt.Sprintf("file-%07d", i)) }
	if _, err := os.Stat(name(n - 1)); err == nil {
		return nil
	}
	err := os.MkdirAll(dir, 0o777)
	for i := 0; i < n && err == nil; i++ {
		err = os.WriteFile(name(i), nil, 0o666)
	}
	return err
}
