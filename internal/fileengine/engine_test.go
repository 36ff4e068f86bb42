package fileengine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
	"github.com/hashcore/hashcore/treehash"
)

type hashList = []func() hash.Hash

var (
	onlySHA256 = hashList{sha256.New}
	treeHashes = hashList{treehash.NewFSVerity, treehash.NewBitTorrentV2, treehash.NewGlacier}
	allHashes  = append(hashList{sha1.New, sha256.New224, sha256.New, sha512.New384, sha512.New, sha512.New512_224, sha512.New512_256}, treeHashes...)
)

// randomFile returns the path and the content of a new file in dir.
func randomFile(t *testing.T, dir string, size int) (string, []byte) {
	t.Helper()
	path, content := filepath.Join(dir, fmt.Sprint(size)), make([]byte, size)
	rand.NewChaCha8([32]byte{byte(size), byte(size >> 8), byte(size >> 16)}).Read(content)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path, content
}

func sumsOf(hashes hashList, content []byte) (sums [][]byte) {
	for _, newHash := range hashes {
		h := newHash()
		h.Write(content)
		sums = append(sums, h.Sum(nil))
	}
	return sums
}

func equalSums(a, b [][]byte) bool { return slices.EqualFunc(a, b, bytes.Equal) }

// newEngine returns an Engine for a machine with the given cores and lanes.
func newEngine(config Config, workers, lanes int) *Engine {
	e := New(config)
	e.config.Workers, e.config.MaxOpen, e.lanes = workers, workers*lanes+spareSlots, lanes
	return e
}

// runOne runs job on e and returns its result.
func runOne(e *Engine, job Job) (result Result) {
	job.Report = func(r Result) { result = r }
	e.Run(context.Background(), slices.Values([]Job{job}))
	return result
}

func TestMixedSizesAndHashesComeInOrder(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	sizes := []int{0, 1, 64, cachedBytes + 1, 2*minAloneSize + 5}
	for _, chunk := range []int{minPieceSize, maxPieceSize} {
		sizes = append(sizes, chunk-1, chunk, chunk+1, 2*chunk)
	}
	for range 30 {
		sizes = append(sizes, random.IntN(1<<random.IntN(19)))
	}
	if testing.Short() {
		sizes = []int{0, 1, 64, 1000, minPieceSize + 1, maxPieceSize + 1}
	}
	var jobs []Job
	var sums [][][]byte
	var total int64
	for _, size := range sizes {
		path, content := randomFile(t, dir, size)
		shuffled := slices.Clone(allHashes)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		for _, hashes := range []hashList{onlySHA256, onlySHA256, shuffled[:1], shuffled[1:4]} {
			kind := []Kind{RegularFile, ListedFile, AnyFile}[random.IntN(3)]
			jobs, sums = append(jobs, Job{Name: path, Kind: kind, Hashes: hashes}), append(sums, sumsOf(hashes, content))
			total += int64(size)
		}
	}

	for _, shape := range []struct{ workers, lanes int }{{1, 1}, {2, 4}, {3, 16}, {16, 32}} {
		e, order := newEngine(Config{}, shape.workers, shape.lanes), random.Perm(len(jobs))
		var reported []int
		e.Run(t.Context(), func(yield func(Job) bool) {
			for _, i := range order {
				job := jobs[i]
				job.Report = func(r Result) {
					reported = append(reported, i)
					if r.Err != nil || !equalSums(r.Sums, sums[i]) || fmt.Sprint(r.Size) != filepath.Base(job.Name) {
						t.Errorf("%+v: job %d gave %+v", shape, i, r)
					}
				}
				yield(job)
			}
		})
		if !slices.Equal(reported, order) {
			t.Errorf("%+v: reported %v, want %v", shape, reported, order)
		}
		if got, want := e.Stats(), (Stats{int64(len(jobs)), total, total}); got != want {
			t.Errorf("%+v: %+v, want %+v", shape, got, want)
		}
	}
}

func TestLoneFile(t *testing.T) {
	// With two workers, such a file is mapped or gets a reader.
	sizes := []int{maxPieceSize + minAloneSize, 3*minAloneSize + 1}
	if testing.Short() {
		sizes = sizes[:1]
	}
	for _, size := range sizes {
		path, content := randomFile(t, t.TempDir(), size)
		for _, hashes := range []hashList{{sha1.New}, {sha1.New, sha512.New, treehash.NewFSVerity}} {
			for workers := 1; workers <= 2; workers++ {
				got := runOne(newEngine(Config{}, workers, 4), Job{Name: path, Kind: RegularFile, Hashes: hashes})
				if !equalSums(got.Sums, sumsOf(hashes, content)) {
					t.Errorf("%d bytes, %d hashes and %d workers gave %+v", size, len(hashes), workers, got)
				}
			}
		}
	}
}

func TestErrorsGiveNoDigest(t *testing.T) {
	broken := errors.New("broken")
	dir := t.TempDir()
	skipped, _ := randomFile(t, dir, 1)
	info, err := os.Stat(skipped)
	if err != nil {
		t.Fatal(err)
	}
	failing := io.MultiReader(strings.NewReader("some"), iotest.ErrReader(broken))
	for _, c := range []struct {
		job  Job
		want error
	}{
		{Job{Kind: Stream, Reader: failing}, broken},
		{Job{Kind: RegularFile, Name: skipped + "-gone"}, fs.ErrNotExist},
		{Job{Kind: AnyFile, Name: skipped + "-gone"}, fs.ErrNotExist},
		{Job{Kind: RegularFile, Name: dir}, syscall.EISDIR},
		{Job{Kind: AnyFile, Name: dir}, syscall.EISDIR},
		{Job{Kind: RegularFile, Name: skipped}, ErrSkipped},
		{Job{Kind: AnyFile, Name: skipped}, ErrSkipped},
		{Job{Kind: NoFile, Err: broken}, broken},
		{Job{Kind: NoFile}, nil},
	} {
		c.job.Hashes = onlySHA256
		if got := runOne(New(Config{Skip: []fs.FileInfo{info}}), c.job); got.Sums != nil || !errors.Is(got.Err, c.want) {
			t.Errorf("%+v gave %+v, want the error %v", c.job, got, c.want)
		}
	}
}

func TestStreamAndJobsTakeTurns(t *testing.T) {
	for workers := 1; workers <= 2; workers++ {
		content := bytes.Repeat([]byte("0123456"), 300_000)
		stream := bytes.NewReader(content)
		var got Result
		newEngine(Config{}, workers, 4).Run(t.Context(), func(yield func(Job) bool) {
			yield(Job{Kind: Stream, Reader: stream, Hashes: allHashes[:2], Report: func(r Result) { got = r }})
			if stream.Len() > 0 {
				t.Error("the sequence of jobs continued before the stream had been read")
			}
		})
		if !equalSums(got.Sums, sumsOf(allHashes[:2], content)) || got.Size != int64(len(content)) {
			t.Errorf("%d workers gave %+v", workers, got)
		}
	}
}

// Run waits only stopDelay for the sequence. On synctest's clock, load cannot use that time up.
func TestCancelEndsAnEndlessSequence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		path, _ := randomFile(t, t.TempDir(), 3*maxPieceSize)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		reports, ended := 0, false
		job := Job{Name: path, Kind: AnyFile, Hashes: onlySHA256, Report: func(Result) {
			if reports++; reports == 5 {
				cancel()
			}
		}}
		err := New(Config{}).Run(ctx, func(yield func(Job) bool) {
			for yield(job) {
			}
			time.Sleep(stopDelay / 2)
			ended = true
		})
		if reports != 5 || !ended || err != context.Canceled {
			t.Errorf("%d reports, sequence ended: %v, error %v", reports, ended, err)
		}
	})
}

func TestBlockedJobsCanBeAbandonedFromBeforeWait(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	reported := false
	e := New(Config{BeforeWait: func() {
		if reported {
			cancel()
		}
	}})
	err := e.Run(ctx, func(yield func(Job) bool) {
		yield(Job{Report: func(Result) { reported = true }})
		<-t.Context().Done()
	})
	if err != context.Canceled {
		t.Errorf("Run returned %v", err)
	}
}

func TestLongNamesShortenTheLookahead(t *testing.T) {
	const slotsPerJob = 100
	name := strings.Repeat("x", slotsPerJob*nameBytesPerJob)
	var reported atomic.Int64
	New(Config{}).Run(t.Context(), func(yield func(Job) bool) {
		for taken := range int64(1000) {
			if ahead := taken - reported.Load(); ahead > lookahead/slotsPerJob+2 {
				t.Errorf("%d long names are waiting", ahead)
				return
			}
			yield(Job{Name: name, Report: func(Result) { reported.Add(1) }})
		}
	})
}
