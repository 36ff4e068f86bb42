package filehash_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// checkAll checks that results holds count files, whose sizes size gives.
func checkAll(t *testing.T, results []filehash.Result, count int, size func(id int) int) {
	t.Helper()
	if len(results) != count {
		t.Fatalf("%d results, want %d", len(results), count)
	}
	for id, r := range results {
		r.Sums = r.Sums[:min(1, len(r.Sums))]
		checkSHA256(t, r, fmt.Sprint(id), content(id, size(id)))
	}
}

func TestABlockedFileDoesNotStopTheOthers(t *testing.T) {
	const count, blockedID = 12, 1
	size := func(int) int { return 150_000 }
	forEachCoreCount(t, func(t *testing.T) {
		for _, hashes := range []hashList{nil, {sha256.New, treehash.NewFSVerity}} {
			for _, where := range []string{"open", "read", "close"} {
				var closed atomic.Int64
				othersDone := make(chan struct{})
				blockIn := func(place string, id int) {
					if place == where && id == blockedID {
						waitFor(t, othersDone, "the files beside one that is blocked in "+where)
					}
				}
				s := &store{t: t}
				s.newReader = func(_ context.Context, id int) io.Reader {
					blockIn("open", id)
					data := content(id, size(id))
					pause := readFunc(func([]byte) (int, error) { blockIn("read", id); return 0, io.EOF })
					return io.MultiReader(bytes.NewReader(data[:70_001]), pause, bytes.NewReader(data[70_001:]))
				}
				s.onClose = func(id int) error {
					if blockIn("close", id); closed.Add(1) == count-1 {
						close(othersDone)
					}
					return nil
				}
				checkAll(t, slices.Collect(filehash.Hasher{Hashes: hashes}.Readers(t.Context(), numbers(count), s.Open)), count, size)
			}
		}
	})
}

// An HTTP client with few connections behaves like this.
func TestOpenThatWaitsForAnotherReaderToClose(t *testing.T) {
	skipIfShort(t)
	const count = 120
	size := func(int) int { return 140_000 }
	forEachCoreCount(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		connections := make(chan struct{}, 2)
		s := &store{t: t, onClose: func(int) error { <-connections; return nil }}
		s.newReader = func(_ context.Context, id int) io.Reader { return bytes.NewReader(content(id, size(id))) }
		open := func(ctx context.Context, name string) (io.ReadCloser, error) {
			select {
			case connections <- struct{}{}:
				return s.Open(ctx, name)
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		}
		checkAll(t, slices.Collect(filehash.Hasher{}.Readers(ctx, numbers(count), open)), count, size)
	})
}

func TestRandomPauses(t *testing.T) {
	skipIfShort(t)
	const count = 150
	size := func(id int) int { return 1 + rand.New(rand.NewPCG(uint64(id), 0)).IntN(1<<(id%22)) }
	forEachCoreCount(t, func(t *testing.T) {
		s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader {
			random, r := rand.New(rand.NewPCG(uint64(id), 1)), bytes.NewReader(content(id, size(id)))
			maybePause := func() {
				if random.IntN(12) == 0 {
					time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
				}
			}
			maybePause()
			return readFunc(func(p []byte) (int, error) {
				// A reader may use all of p as scratch space, so p must be this file's alone.
				maybePause()
				clear(p)
				return r.Read(p[:min(len(p), 1+random.IntN(100_000))])
			})
		}}
		checkAll(t, slices.Collect(filehash.Hasher{}.Readers(t.Context(), numbers(count), s.Open)), count, size)
		s.checkAllClosed()
	})
}

func TestNextNameMayWaitForThePreviousResult(t *testing.T) {
	forEachCoreCount(t, func(t *testing.T) {
		seen := make(chan struct{}, 1)
		names := func(yield func(string) bool) {
			for name := range numbers(20) {
				if !yield(name) {
					return
				}
				waitFor(t, seen, "a result")
			}
		}
		s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader { return bytes.NewReader(content(id, id)) }}
		var all []filehash.Result
		for r := range (filehash.Hasher{}).Readers(t.Context(), names, s.Open) {
			all = append(all, r)
			seen <- struct{}{}
		}
		checkAll(t, all, 20, func(id int) int { return id })
	})
}

func liveHeap() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// The first file stays blocked while the others fill the lookahead. Each reader is large,
// so the memory also shows whether closed readers are kept.
func TestEndlessNamesTakeBoundedMemory(t *testing.T) {
	skipIfShort(t)
	const lookahead = 4095
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	before := liveHeap()
	var taken, closed atomic.Int64
	full := make(chan struct{})
	s := &store{t: t}
	s.newReader = func(_ context.Context, id int) io.Reader {
		if id == 0 {
			waitFor(t, full, "the lookahead to fill")
		}
		if id > lookahead {
			return bytes.NewReader(nil)
		}
		return bytes.NewReader(make([]byte, 100, 16<<10))
	}
	s.onClose = func(int) error {
		if closed.Add(1) == lookahead {
			close(full)
		}
		return nil
	}
	names := func(yield func(string) bool) {
		for name := range numbers(-1) {
			if taken.Add(1); !yield(name) {
				return
			}
		}
	}
	var results int64
	for range (filehash.Hasher{MaxOpen: 16}).Readers(t.Context(), names, s.Open) {
		if results++; taken.Load()-results > lookahead+1 {
			t.Fatalf("%d names were taken for %d results", taken.Load(), results)
		}
		if results%20_000 == 1 {
			for closed.Load() < results+lookahead { // What a busy engine allocates would count as live.
				time.Sleep(time.Millisecond)
			}
			if grown := liveHeap() - before; grown > 8<<20 {
				t.Fatalf("the heap has grown by %d KiB after %d results", grown>>10, results)
			}
		}
		if results > 60_000 {
			break
		}
	}
	s.checkAllClosed()
}

func TestOpenFilesAreBounded(t *testing.T) {
	skipIfShort(t)
	const maxLanes, maxStalled = 32, 32
	for _, blocks := range []bool{false, true} {
		s := &store{t: t, newReader: func(ctx context.Context, _ int) io.Reader {
			if blocks {
				return readFunc(func([]byte) (int, error) { <-ctx.Done(); return 0, ctx.Err() })
			}
			return endless
		}}
		ctx, cancel := context.WithTimeout(t.Context(), 250*time.Millisecond)
		for range (filehash.Hasher{Workers: 1}).Readers(ctx, numbers(-1), s.Open) {
		}
		cancel()
		if most := s.mostOpen.Load(); most > maxLanes+maxStalled+1 {
			t.Errorf("%d files were open at once", most)
		}
		s.checkAllClosed()
	}
}
