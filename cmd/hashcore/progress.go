package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/progress"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// showProgress shows on standard error how far s.engine has come with jobs, until stop is called.
func (s *sumRun) showProgress(jobs iter.Seq[fileengine.Job]) (stop func()) {
	isTerminal := progress.IsTerminal(s.console.stderr)
	// Lines that end in NUL leave the cursor where the progress line would erase them.
	wouldErase := s.format.Zero && s.format.Terminal && !s.check && s.update == ""
	if !s.progress && (!isTerminal || wouldErase || s.verbosity == printErrors) {
		return func() {}
	}

	// Adding up the sizes costs a second walk, so it starts only when progress is first shown.
	ctx, cancel := context.WithCancel(s.ctx)
	var total atomic.Int64
	var adding sync.WaitGroup
	startAdding := sync.OnceFunc(func() {
		if s.canRepeatJobs() {
			adding.Go(func() { total.Store(totalSize(ctx, jobs)) })
		}
	})
	engine, start := s.engine, time.Now()
	text := func() string {
		startAdding()
		stats := engine.Stats()
		stats.Total = max(stats.Total, total.Load())
		// Until data flows, the terminal may be in use: for typing, or for another program's prompt.
		if !s.progress && stats.Bytes < 64<<10 && stats.Files < 100 {
			return ""
		}
		return progressText(stats, time.Since(start))
	}

	display := progress.StartLine
	if !isTerminal || wouldErase {
		display = progress.StartLog
		startAdding()
	}
	stopDisplay := s.console.showProgress(display(s.console.stderr, text))
	return func() {
		stopDisplay()
		cancel()
		adding.Wait()
		if stats := engine.Stats(); s.progress && s.ctx.Err() == nil && (stats.Files > 0 || !s.check) {
			stats.Total = stats.Bytes
			fmt.Fprintln(s.console.stderr, progressText(stats, time.Since(start)))
		}
	}
}

// canRepeatJobs reports whether the run's jobs can be listed a second time without consuming input.
func (s *sumRun) canRepeatJobs() bool {
	if s.filesFrom != "" && !canReadTwice(s.filesFrom) {
		return false
	}
	if s.check {
		for path, err := range s.operands {
			if err == nil && !canReadTwice(path) {
				return false
			}
		}
	}
	return true
}

// totalSize returns the bytes that jobs will read, or 0 if that cannot be known or ctx has ended.
func totalSize(ctx context.Context, jobs iter.Seq[fileengine.Job]) (total int64) {
	for job := range jobs {
		switch {
		case ctx.Err() != nil:
			return 0
		case job.Kind == fileengine.NoFile:
		case job.Kind == fileengine.Stream:
			info := regularFileInfo(job.Reader)
			if info == nil {
				return 0
			}
			total += info.Size()
		default:
			if info, err := os.Stat(job.Name); err == nil && info.Mode().IsRegular() {
				total += info.Size()
			} else if err == nil && !info.IsDir() {
				return 0
			}
		}
	}
	return total
}

// progressText describes stats, which were reached after the time elapsed.
func progressText(stats fileengine.Stats, elapsed time.Duration) string {
	rate := float64(stats.Bytes) / max(elapsed, time.Millisecond).Seconds()
	text := formatBytes(float64(stats.Bytes))
	if stats.Total >= stats.Bytes && stats.Total > 0 {
		text += fmt.Sprintf(" of %s (%d%%)", formatBytes(float64(stats.Total)), 100*stats.Bytes/stats.Total)
		if rate > 0 {
			const year = 365 * 24 * 60 * 60 // A Duration must not overflow.
			secondsLeft := min(float64(stats.Total-stats.Bytes)/rate, year)
			text += fmt.Sprintf(", %v left", time.Duration(secondsLeft+0.5)*time.Second)
		}
	}
	text += ", " + formatBytes(rate) + "/s"
	if stats.Files > 0 {
		text += ", " + count(stats.Files, "file", "files") + " done"
	}
	return text
}

// formatBytes returns n bytes in the largest unit that fits, from KiB to TiB.
func formatBytes(n float64) string {
	units := "KMGT"
	for n /= 1024; n >= 1024 && len(units) > 1; n /= 1024 {
		units = units[1:]
	}
	return fmt.Sprintf("%.1f %ciB", n, units[0])
}
