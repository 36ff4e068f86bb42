package filehash_test

import (
	"bytes"
	"context"
	"io"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

func TestMaxOpen(t *testing.T) {
	const count = 20
	size := func(id int) int { return id * 10_000 }
	for _, maxOpen := range []int{1, 3} {
		synctest.Test(t, func(t *testing.T) {
			var opened atomic.Int64
			s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader {
				if turn := opened.Add(1) - 1; maxOpen == 1 && turn != int64(id) {
					t.Errorf("reader %d was opened in turn %d", id, turn)
				}
				return io.MultiReader(pause(time.Second), bytes.NewReader(content(id, size(id))))
			}}
			checkAll(t, slices.Collect(filehash.Hasher{MaxOpen: maxOpen}.Readers(t.Context(), numbers(count), s.Open)), count, size)
			if most := s.mostOpen.Load(); most != int64(maxOpen) {
				t.Errorf("%d readers were open at once with MaxOpen at %d", most, maxOpen)
			}
		})
	}
}

// Each open takes a second, so the time of a run shows how many were open at once.
func TestSlowOpensOverlapEvenAfterALackOfDescriptors(t *testing.T) {
	const count = 320
	atOnce := 32
	if cpu.Enclave {
		atOnce = 8
	}
	for _, failsOnce := range []string{"none", "3"} {
		synctest.Test(t, func(t *testing.T) {
			var failed atomic.Bool
			open := func(_ context.Context, name string) (io.ReadCloser, error) {
				if name == failsOnce && !failed.Swap(true) {
					return nil, syscall.EMFILE
				}
				time.Sleep(time.Second)
				id, _ := strconv.Atoi(name)
				return io.NopCloser(bytes.NewReader(content(id, 10))), nil
			}
			start := time.Now()
			checkAll(t, slices.Collect(filehash.Hasher{}.Readers(t.Context(), numbers(count), open)), count, func(int) int { return 10 })
			if took, most := time.Since(start), time.Duration(count/atOnce)*time.Second+time.Second/2; took > most {
				t.Errorf("with a failure of %s, the run took %v, want at most %v", failsOnce, took, most)
			}
		})
	}
}

func TestBlockedNamesDoNotOutliveTheDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		names := func(yield func(string) bool) {
			yield("0")
			<-t.Context().Done()
		}
		s := &store{t: t, newReader: func(context.Context, int) io.Reader { return bytes.NewReader(nil) }}
		start := time.Now()
		all := slices.Collect(filehash.Hasher{}.Readers(ctx, names, s.Open))
		if took := time.Since(start); len(all) != 2 || all[1].Err != context.DeadlineExceeded || took > 1100*time.Millisecond {
			t.Errorf("got %+v after %v", all, took)
		}
	})
}

func TestBreakWaitsForTheNames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ended := false
		names := func(yield func(string) bool) {
			yield("0")
			time.Sleep(time.Hour)
			ended = true
		}
		for range (filehash.Hasher{}).Files(t.Context(), names) {
			break
		}
		if !ended {
			t.Error("the sequence of names outlived the loop")
		}
	})
}

// Each reader gives 3 MiB, and then waits until all the others have come as far.
func TestSlowReadersTakeBoundedMemory(t *testing.T) {
	skipIfShort(t)
	hashtest.NeedNoAllocations(t)
	const count, size = 8, 3<<20 + 100
	for _, newHash := range (hashList{treehash.NewGlacier, treehash.NewFSVerity, sha256.New}) {
		synctest.Test(t, func(t *testing.T) {
			var arrived sync.WaitGroup
			arrived.Add(count)
			s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader {
				time.Sleep(20 * time.Millisecond) // The other names are queued meanwhile.
				return io.MultiReader(bytes.NewReader(content(id, size)), readFunc(func([]byte) (int, error) {
					arrived.Done()
					arrived.Wait()
					return 0, io.EOF
				}))
			}}
			noise()
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			all := slices.Collect(filehash.Hasher{Hashes: hashList{newHash}, Workers: 2}.Readers(t.Context(), numbers(count), s.Open))
			runtime.ReadMemStats(&after)
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 8<<20 {
				t.Errorf("%d readers of a %T allocated %d KiB", count, newHash(), allocated>>10)
			}
			for id, r := range all {
				want := newHash()
				if want.Write(content(id, size)); r.Err != nil || !bytes.Equal(r.Sums[0], want.Sum(nil)) {
					t.Errorf("a %T gave %+v", want, r)
				}
			}
		})
	}
}

// Several files with a Glacier hash share the lanes, with one leaf each.
func TestLongLeavesAroundTheirBoundaries(t *testing.T) {
	skipIfShort(t)
	sizes := []int{0, 1, 1<<20 - 1, 1 << 20, 1<<20 + 1, 2 << 20, 5<<20 + 70_000}
	dir, paths := writeFiles(t, sizes...)
	s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader { return bytes.NewReader(content(id, sizes[id])) }}
	for _, hashes := range []hashList{{treehash.NewGlacier}, {treehash.NewGlacier, sha256.New}} {
		h := filehash.Hasher{Hashes: hashes}
		ways := everyWay(t.Context(), h, dir, paths)
		ways["Readers in memory"] = h.Readers(t.Context(), numbers(len(sizes)), s.Open)
		for way, results := range ways {
			for id, r := range slices.Collect(results) {
				want := treehash.NewGlacier()
				if want.Write(content(id, sizes[id])); r.Err != nil || !bytes.Equal(r.Sums[0], want.Sum(nil)) {
					t.Errorf("%s gave %+v for %d bytes", way, r, sizes[id])
				}
			}
		}
	}
}
