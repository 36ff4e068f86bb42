package filehash

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
)

func newHasher() *Hasher { return &Hasher{Flush: func() {}, Stopped: func() bool { return false }} }

// randomFile returns the path and the content of a new file.
func randomFile(t *testing.T, dir string, size int) (string, []byte) {
	t.Helper()
	path, content := filepath.Join(dir, fmt.Sprint(size)), make([]byte, size)
	rand.NewChaCha8([32]byte{byte(size), byte(size >> 8), byte(size >> 16)}).Read(content)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		t.Fatal(err)
	}
	return path, content
}

func sumOf(a *algo.Algorithm, content []byte) []byte {
	h := a.New()
	h.Write(content)
	return h.Sum(nil)
}

func TestMixedSizesAndAlgorithmsComeInOrder(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	sizes := []int{0, 1, 64, chunkSize - 1, chunkSize, chunkSize + 1, 2 * chunkSize, roundSize + 1, 3*bufferSize + 5}
	for range 30 {
		sizes = append(sizes, random.IntN(1<<random.IntN(20)))
	}
	var jobs []Job
	var sums [][]byte
	var total int64
	for _, size := range sizes {
		path, content := randomFile(t, dir, size)
		for _, a := range []*algo.Algorithm{algo.SHA256, algo.SHA256, algo.All[random.IntN(len(algo.All))]} {
			jobs, sums = append(jobs, Job{Path: path, Algorithm: a}), append(sums, sumOf(a, content))
			total += int64(size)
		}
	}

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, procs := range []int{1, 2, 3, 16} {
		runtime.GOMAXPROCS(procs)
		h, order := newHasher(), random.Perm(len(jobs))
		var reported []int
		h.Run(func(yield func(Job) bool) {
			for _, i := range order {
				job := jobs[i]
				job.SeenRegular = i%2 == 0
				job.Report = func(sum []byte, err error) {
					reported = append(reported, i)
					if err != nil || !bytes.Equal(sum, sums[i]) {
						t.Errorf("%s of %s on %d cores: %x, %v", job.Algorithm.Name, job.Path, procs, sum, err)
					}
				}
				yield(job)
			}
		})
		if !slices.Equal(reported, order) {
			t.Errorf("on %d cores, reported %v, want %v", procs, reported, order)
		}
		if got, want := h.Stats(), (Stats{int64(len(jobs)), total, total}); got != want {
			t.Errorf("on %d cores: %+v, want %+v", procs, got, want)
		}
	}
}

func TestLoneFile(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	// The first chunk is read in an ordinary round.
	for _, size := range []int{2 * bufferSize, chunkSize + aloneSize, chunkSize + aloneSize + 2*bufferSize + 1} {
		path, content := randomFile(t, t.TempDir(), size)
		var got []byte
		newHasher().Run(slices.Values([]Job{{Path: path, Algorithm: algo.SHA1, Report: func(sum []byte, _ error) { got = sum }}}))
		if !bytes.Equal(got, sumOf(algo.SHA1, content)) {
			t.Errorf("wrong digest of %d bytes", size)
		}
	}
}

func TestErrorsGiveNoDigest(t *testing.T) {
	broken := errors.New("broken")
	vanishing, _ := randomFile(t, t.TempDir(), 1)
	h, reports := newHasher(), 0
	h.Stdin = io.MultiReader(strings.NewReader("some"), iotest.ErrReader(broken))
	expect := func(want error) func([]byte, error) {
		return func(sum []byte, err error) {
			if reports++; sum != nil || !errors.Is(err, want) {
				t.Errorf("got %x and %v, want %v", sum, err, want)
			}
		}
	}
	h.Run(func(yield func(Job) bool) {
		yield(Job{Path: Stdin, Algorithm: algo.SHA256, Report: expect(broken)})
		os.Remove(vanishing)
		yield(Job{Path: vanishing, Algorithm: algo.SHA256, Report: expect(fs.ErrNotExist), SeenRegular: true})
		yield(Job{Path: filepath.Dir(vanishing), Algorithm: algo.SHA256, Report: expect(syscall.EISDIR), SeenRegular: true})
		yield(Job{Report: expect(nil)})
	})
	if reports != 4 {
		t.Errorf("%d reports, want 4", reports)
	}
}

func TestStopEndsAnEndlessSequence(t *testing.T) {
	path, _ := randomFile(t, t.TempDir(), 3*chunkSize)
	h, reports, ended := newHasher(), 0, make(chan struct{})
	h.Stopped = func() bool { return reports == 5 }
	h.Run(func(yield func(Job) bool) {
		defer close(ended)
		for yield(Job{Path: path, Algorithm: algo.SHA256, Report: func([]byte, error) { reports++ }}) {
		}
	})
	<-ended
	if reports != 5 {
		t.Errorf("%d reports, want 5", reports)
	}
}

func TestQueueSharesLongFilesAndLimitsOpenOnes(t *testing.T) {
	q := newQueue(2, 6)
	for range 10 {
		q.add(new(task))
	}
	var taken []*task
	for task := q.take(); task != nil; task = q.take() {
		taken = append(taken, task)
	}
	opened := len(taken)
	first, _, _ := q.exchange(taken, 0)
	second, _, _ := q.exchange(nil, 0)
	if opened != 6 || len(first) != 3 || len(second) != 3 {
		t.Errorf("opened %d files and dealt %d and %d, want 6, 3 and 3", opened, len(first), len(second))
	}
}
