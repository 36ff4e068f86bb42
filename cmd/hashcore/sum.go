package main

import (
	"context"
	"errors"
	"hash"
	"iter"
	"os"
	"runtime"
	"syscall"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/progress"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/resolve"
	"github.com/hashcore/hashcore/cmd/hashcore/internal/walk"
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
	o.format.Terminal = progress.IsTerminal(c.stdout)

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
	config := fileengine.Config{Workers: maxWorkers, BeforeWait: s.console.flush, AbandonJobs: true}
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
	algorithms := s.algorithmsOrDefault()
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

// forEachFile calls visit for each FILE and, with -r, for each file under a FILE that is a folder.
// It yields a job with a message for everything else. It stops when either function returns false.
func (s *sumRun) forEachFile(yield func(fileengine.Job) bool, visit func(name string, kind fileengine.Kind) bool) {
	for operand, err := range s.operands {
		switch {
		case err != nil:
			if !yield(s.failureJob(err.Error())) {
				return
			}
		case !s.recursive || operand == resolve.Stdin || checkIsFolder(s.base.Path(operand)) != nil:
			if !visit(operand, fileengine.AnyFile) {
				return
			}
		default:
			for name, err := range s.filesUnder(operand) {
				if err == nil && !visit(name, fileengine.RegularFile) {
					return
				}
				if err != nil && !yield(inOrder(func() { s.reportNotHashed(name, err) })) {
					return
				}
			}
		}
	}
}

// filesUnder yields the files under the folder root, as walk.Walker.Files does.
func (s *sumRun) filesUnder(root string) iter.Seq2[string, error] {
	return walk.Walker{Exclude: s.exclude, Path: s.base.Path, WithDescriptor: s.engine.WithDescriptor}.Files(root)
}

// reportNotHashed says why the file called name has no line.
func (s *sumRun) reportNotHashed(name string, err error) {
	if err == walk.ErrNotRegular || errors.Is(err, fileengine.ErrSkipped) {
		s.console.warn(describe(name, err))
	} else {
		s.console.fail(describe(name, err))
	}
}

// printResult prints a line such as "name: OK", unless --status was given.
func (s *sumRun) printResult(name, result string) {
	if s.verbosity != printErrors {
		var buffer [256]byte
		s.console.Write(s.format.AppendResult(buffer[:0], name, result))
	}
}

// checkIsFolder returns nil if path leads to a folder.
func checkIsFolder(path string) error {
	info, err := os.Stat(path)
	if err == nil && !info.IsDir() {
		return syscall.ENOTDIR
	}
	return err
}
