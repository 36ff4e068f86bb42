package main

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hashcore/hashcore/internal/fileengine"
)

func TestProgressText(t *testing.T) {
	for stats, want := range map[fileengine.Stats]string{
		{Bytes: 1 << 30, Total: 4 << 30}: "1.0 GiB of 4.0 GiB (25%), 6s left, 512.0 MiB/s",
		{Total: 4 << 30}:                 "0.0 KiB of 4.0 GiB (0%), 0.0 KiB/s",
		{Bytes: 3 << 20, Files: 70}:      "3.0 MiB, 1.5 MiB/s, 70 files done",
		{Files: 100}:                     "0.0 KiB, 0.0 KiB/s, 100 files done",
	} {
		if got := progressText(stats, 2*time.Second); got != want {
			t.Errorf("%+v: got %q, want %q", stats, got, want)
		}
	}
}

func TestProgressWithoutATerminal(t *testing.T) {
	content := randomText(1024)
	inFolder(t, map[string]string{"d/a": content, "d/b": content, "list": line("d/a", content) + line("d/b", content)})
	lastLine := regexp.MustCompile(`(^|\n)2\.0 KiB of 2\.0 KiB \(100%\), 0s left, .*/s, 2 files done\n$`)
	for _, args := range []string{"sum -r d", "sum -c list", "sum -c --audit d list", "sum -r --update new d"} {
		r := command("", strings.Fields(args+" --progress")...)
		if r.status != 0 || !lastLine.MatchString(r.stderr) || strings.Contains(r.stderr, "\r") {
			t.Errorf("%s: %+v", args, r)
		}
	}
}

func TestTotalSize(t *testing.T) {
	inFolder(t, map[string]string{"d/a": "1", "d/e/b": "22", "c": "4444", "list": line("c", "") + line("gone", "") + line(`d\e\b`, "")})
	newRun := func(o sumOptions) *sumRun {
		s := &sumRun{sumOptions: &o, console: &console{stdin: strings.NewReader("")}}
		s.engine = s.newEngine()
		return s
	}
	recursive := newRun(sumOptions{recursive: true, files: []string{"d", "gone", "c"}})
	check := newRun(sumOptions{check: true, files: []string{"list"}})
	withPipe := newRun(sumOptions{files: []string{"c", "-"}})
	ctx := context.Background()
	if a, b, c := totalSize(ctx, recursive.printJobs), totalSize(ctx, check.checkJobs(nil)), totalSize(ctx, withPipe.printJobs); a != 7 || b != 6 || c != 0 {
		t.Errorf("the totals are %d, %d and %d, want 7, 6 and 0", a, b, c)
	}
	if !check.canRepeatJobs() || newRun(sumOptions{check: true, files: []string{"list", "-"}}).canRepeatJobs() || newRun(sumOptions{filesFrom: "-"}).canRepeatJobs() {
		t.Error("the sizes must be added up for a list in a file, and not for one on standard input")
	}
}
