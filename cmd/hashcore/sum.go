package main

import (
	"context"
	"hash"
	"io"
	"iter"
	"os"
	"runtime"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/progress"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/internal/fileengine"
)

// maxWorkers bounds the memory for buffers, of which each worker has its own.
const maxWorkers = 16

// A sumRun is one run of sum.
//
// Its work is a sequence of jobs for the file engine. The engine runs that sequence on another
// goroutine, well ahead of the results, and the progress display may run it a second time to add up
// the sizes. So a sequence only looks for files, and leaves all printing and counting to the jobs'
// Report functions, which the engine calls in order on the main goroutine.
type sumRun struct {
	*sumOptions
	console *console
	engine  *fileengine.Engine

	ctx  context.Context // ends when standard output has failed, since more work would be in vain
	stop context.CancelFunc
}

// runSum prints checksums, checks lists or updates a list, as o says.
func runSum(c *console, o *sumOptions) {
	if o.base != "" {
		if err := checkIsFolder(string(o.base)); err != nil {
			c.fail(describe(string(o.base), err))
			return
		}
	}
	if o.cores > 0 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(min(int(o.cores), cores())))
	}
	// An enclave's output passes through a pipe on its way, so it cannot tell whether a terminal shows it.
	o.format.Terminal = progress.IsTerminal(c.stdout) || hashcore.Enclave && c.stdout == io.Writer(os.Stdout)

	s := &sumRun{sumOptions: o, console: c}
	s.ctx, s.stop = context.WithCancel(context.Background())
	defer s.stop()
	c.onWriteError = s.stop
	s.engine = s.newEngine()
	switch {
	case o.check:
		s.runCheck()
	case o.update != "":
		s.runUpdate()
	default:
		s.runJobs(s.printJobs)
	}
}

// newEngine returns an engine for one sequence of jobs.
func (s *sumRun) newEngine() *fileengine.Engine {
	config := fileengine.Config{Workers: maxWorkers, BeforeWait: s.console.flush}
	if !s.check {
		// Otherwise "sum * > SUMS" would list SUMS with a digest that can never match.
		config.Skip = s.console.outputFiles()
	}
	return fileengine.New(config)
}

// runJobs runs jobs on s.engine while it shows progress, and reports whether all of them were run.
func (s *sumRun) runJobs(jobs iter.Seq[fileengine.Job]) bool {
	defer s.showProgress(jobs)()
	return s.engine.Run(s.ctx, jobs) == nil
}

// inOrder returns a job that reads no file and only calls report, in its place among the results.
func inOrder(report func()) fileengine.Job {
	return fileengine.Job{Report: func(fileengine.Result) { report() }}
}

// failureJob returns a job that prints message and makes the exit status 1.
func (s *sumRun) failureJob(message string) fileengine.Job {
	return inOrder(func() { s.console.fail(message) })
}

// hashJob returns a job that hashes the file called name, which may be standard input.
func (s *sumRun) hashJob(name string, kind fileengine.Kind, hashes []func() hash.Hash, report func(fileengine.Result)) fileengine.Job {
	job := fileengine.Job{Name: s.base.Path(name), Kind: kind, Hashes: hashes, Report: report}
	if name == resolve.Stdin {
		job.Kind, job.Reader = fileengine.Stream, s.console.stdin
	}
	return job
}

// printJobs yields the jobs that print the checksums of each file.
func (s *sumRun) printJobs(yield func(fileengine.Job) bool) {
	algorithms := s.algorithms
	if algorithms == nil {
		algorithms = []*algo.Algorithm{algo.SHA256}
	}
	hashes := algo.Constructors(algorithms)
	var line []byte
	s.forEachFile(yield, func(name string, kind fileengine.Kind) bool {
		return yield(s.hashJob(name, kind, hashes, func(result fileengine.Result) {
			if result.Err != nil {
				s.reportNotHashed(name, result.Err)
				return
			}
			for i, a := range algorithms {
				line = s.format.AppendEntry(line[:0], name, checklist.Digest{Algorithm: a, Sum: result.Sums[i]})
				s.console.Write(line)
			}
		}))
	})
}
