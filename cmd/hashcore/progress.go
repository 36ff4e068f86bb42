package main

import (
	"context"
	"fmt"
	"iter"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/progress"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// showProgress shows on standard error how far s.engine has come with jobs, until stop is called.
func (s *sumRun) showProgress(jobs iter.Seq[fileengine.Job]) (stop func()) {
	// Lines that end in NUL leave the cursor where a line that is redrawn would erase them.
	wouldErase := s.format.Zero && s.format.Terminal && !s.check && s.update == ""
	canRedraw := progress.IsTerminal(s.console.stderr) && !wouldErase
	if !s.progress && (!canRedraw || s.verbosity == printErrors) {
		return func() {}
	}

	// Adding up the sizes costs a second walk. With --progress it comes first, so that every line
	// has a percentage. Otherwise it runs beside the work, and only if that lasts long enough to show.
	ctx, cancel := context.WithCancel(s.ctx)
	var total atomic.Int64
	var adding sync.WaitGroup
	startAdding := sync.OnceFunc(func() {
		adding.Go(func() {
			if s.canRepeatJobs() {
				total.Store(totalSize(ctx, jobs))
			}
		})
	})
	if s.progress {
		startAdding()
		adding.Wait()
	}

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
	startDisplay := progress.StartLog
	if canRedraw {
		startDisplay = progress.StartLine
	}
	stopDisplay := s.console.showProgress(startDisplay(s.console.stderr, text))
	return func() {
		stopDisplay()
		cancel()
		adding.Wait()
		// An audit that has read no file would only add a line of zeros.
		if stats := engine.Stats(); s.progress && s.ctx.Err() == nil && (stats.Files > 0 || !s.check) {
			stats.Total = stats.Bytes
			fmt.Fprintln(s.console.stderr, progressText(stats, time.Since(start)))
		}
	}
}

// canRepeatJobs reports whether the run's jobs can be listed a second time without consuming input.
func (s *sumRun) canRepeatJobs() bool {
	// On some systems, the names under /dev for files that are already open share their offsets.
	readsOnce := func(path string) bool {
		info, err := os.Stat(path)
		return path == resolve.Stdin || strings.HasPrefix(path, "/dev/std") || strings.HasPrefix(path, "/dev/fd/") || err != nil || !info.Mode().IsRegular()
	}
	if s.filesFrom != "" && readsOnce(s.filesFrom) {
		return false
	}
	if s.check {
		for path, err := range s.operands {
			if err == nil && readsOnce(path) {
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
