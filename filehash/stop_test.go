package filehash_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/treehash"
)

// A hookedHash calls hook before each Write and Sum.
type hookedHash struct {
	hash.Hash
	hook func()
}

func (h hookedHash) Write(p []byte) (int, error) { h.hook(); return h.Hash.Write(p) }
func (h hookedHash) Sum(b []byte) []byte         { h.hook(); return h.Hash.Sum(b) }

// hookedSizes ends with a file that is long enough to be read as a stream.
var hookedSizes = []int{100, 70_000, 0, 140_000, 5, 1300 << 10}

// runHooked hashes files of hookedSizes, and calls hook whenever the package calls one of
// the caller's functions, the loop's body included. It checks the results that have no
// error, and returns how many there were and the last result.
func runHooked(t *testing.T, ctx context.Context, s *store, extra hashList, hook func()) (good int, last filehash.Result) {
	s.newReader = func(_ context.Context, id int) io.Reader {
		hook()
		r := bytes.NewReader(content(id, hookedSizes[id]))
		return readFunc(func(p []byte) (int, error) { hook(); return r.Read(p) })
	}
	s.onClose = func(int) error { hook(); return nil }
	names := func(yield func(string) bool) {
		for name := range numbers(len(hookedSizes)) {
			if hook(); !yield(name) {
				return
			}
		}
		hook()
	}
	h := filehash.Hasher{
		Hashes:   append(hashList{func() hash.Hash { hook(); return hookedHash{sha256.New(), hook} }}, extra...),
		Progress: func(int64) { hook() },
	}
	for r := range h.Readers(ctx, names, s.Open) {
		if last.Err != nil {
			t.Errorf("%+v came after the error %v", r, last.Err)
		}
		if last = r; r.Err == nil {
			r.Sums = r.Sums[:1]
			checkSHA256(t, r, fmt.Sprint(good), content(good, hookedSizes[good]))
			good++
			hook()
		}
	}
	return good, last
}

// atEveryPoint calls try again and again, with a function that returns true at its first
// call, then at its second, and so on, until a try makes fewer calls than that. It leaves
// some points out unless HASHCORE_LONG is set.
func atEveryPoint(t *testing.T, try func(t *testing.T, s *store, extra hashList, now func() bool) (happened bool)) {
	step := 3
	switch {
	case testing.Short():
		step = 37
	case os.Getenv("HASHCORE_LONG") != "":
		step = 1
	}
	forEachCoreCountInBubble(t, func(t *testing.T) {
		for _, extra := range []hashList{nil, {treehash.NewFSVerity}} {
			for point := 1; !t.Failed(); point += step {
				var calls atomic.Int64
				s := &store{t: t}
				happened := try(t, s, extra, func() bool { return calls.Add(1) == int64(point) })
				s.checkAllClosed()
				checkNoGoroutines(t)
				if reached := calls.Load() >= int64(point); happened != reached {
					t.Errorf("point %d was reached: %v, but the loop saw it: %v", point, reached, happened)
				} else if !reached {
					break
				}
			}
		}
	})
}

func TestCancelAtEveryPoint(t *testing.T) {
	cause := errors.New("the cause")
	atEveryPoint(t, func(t *testing.T, s *store, extra hashList, now func() bool) bool {
		ctx, cancel := context.WithCancelCause(t.Context())
		defer cancel(nil)
		good, last := runHooked(t, ctx, s, extra, func() {
			if now() {
				cancel(cause)
			}
		})
		if last.Err == nil && good != len(hookedSizes) {
			t.Errorf("the loop ended after %d results without an error", good)
		}
		return errors.Is(last.Err, context.Canceled) && errors.Is(last.Err, cause) && last.Sums == nil
	})
}

func TestPanicAtEveryPoint(t *testing.T) {
	value := errors.New("the panic")
	atEveryPoint(t, func(t *testing.T, s *store, extra hashList, now func() bool) bool {
		return value == panicOf(func() {
			runHooked(t, t.Context(), s, extra, func() {
				if now() {
					panic(value)
				}
			})
		})
	})
}

// buggyRead indexes past the end of p.
func buggyRead(p []byte) (int, error) { return int(p[len(p)]), nil }

func TestRuntimeErrorKeepsItsStack(t *testing.T) {
	s := &store{t: t, newReader: func(context.Context, int) io.Reader { return readFunc(buggyRead) }}
	value := panicOf(func() {
		for range (filehash.Hasher{}).Readers(t.Context(), numbers(1), s.Open) {
		}
	})
	if err, ok := value.(runtime.Error); !ok || !strings.Contains(err.Error(), "out of range") || !strings.Contains(err.Error(), "buggyRead") {
		t.Errorf("the panic is %v", value)
	}
}

// A goroutine keeps all its frames during runtime.Goexit, so a later checkNoGoroutines would
// take it for one at work. The bubble waits until it is gone.
func TestGoexitInAReaderEndsTheLoopsGoroutine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{t: t, newReader: func(context.Context, int) io.Reader {
			return readFunc(func([]byte) (int, error) { runtime.Goexit(); return 0, nil })
		}}
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			all := slices.Collect(filehash.Hasher{}.Readers(t.Context(), numbers(3), s.Open))
			t.Errorf("the loop ended normally, with %+v", all)
		}()
		waitFor(t, ended, "the goroutine to end")
		s.checkAllClosed()
	})
}

func TestBreakAfterEveryResult(t *testing.T) {
	sizes := mixedSizes
	if testing.Short() {
		sizes = sizes[:2]
	}
	forEachCoreCount(t, func(t *testing.T) {
		for last := range sizes {
			var opened atomic.Pointer[context.Context]
			s := &store{t: t, newReader: func(ctx context.Context, id int) io.Reader {
				if opened.Store(&ctx); id > last {
					return endless
				}
				return bytes.NewReader(content(id, sizes[id]))
			}}
			id := 0
			for r := range (filehash.Hasher{}).Readers(t.Context(), numbers(-1), s.Open) {
				checkSHA256(t, r, fmt.Sprint(id), content(id, sizes[id]))
				if id++; id > last {
					break
				}
			}
			s.checkAllClosed()
			checkNoGoroutines(t)
			if (*opened.Load()).Err() == nil {
				t.Error("open's context is still alive")
			}
		}
	})
}

func TestContextThatHasAlreadyEnded(t *testing.T) {
	ctx, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	dir, paths := writeFiles(t, 1)
	for _, paths := range [][]string{paths, nil} {
		for way, results := range everyWay(ctx, filehash.Hasher{}, dir, paths) {
			if all := slices.Collect(results); len(all) != 1 || all[0].Err != context.DeadlineExceeded {
				t.Errorf("%s gave %+v", way, all)
			}
		}
	}
}

func TestProgressCanCancelAnEndlessFile(t *testing.T) {
	forEachCoreCountInBubble(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var total int64
		h := filehash.Hasher{Progress: func(bytes int64) {
			if total += bytes; total > 4<<20 {
				cancel()
			}
		}}
		s := &store{t: t, newReader: func(context.Context, int) io.Reader { return endless }}
		if all := slices.Collect(h.Readers(ctx, numbers(1), s.Open)); len(all) != 1 || all[0].Err != context.Canceled {
			t.Errorf("got %+v", all)
		}
		s.checkAllClosed()
	})
}

func TestBreakEndsBlockedOpensAndReads(t *testing.T) {
	const blockedInOpen, blockedUntilCancelled, blockedUntilClosed, count = 1, 2, 3, 4
	forEachCoreCount(t, func(t *testing.T) {
		for _, hashes := range []hashList{nil, {treehash.NewFSVerity}} {
			var blocked sync.WaitGroup
			blocked.Add(count - 1)
			block := func(until <-chan struct{}) {
				blocked.Done()
				waitFor(t, until, "the loop to release a reader")
			}
			closed := make(chan struct{})
			s := &store{t: t}
			s.newReader = func(ctx context.Context, id int) io.Reader {
				switch id {
				case blockedInOpen:
					block(ctx.Done())
					return readFunc(func([]byte) (int, error) { panic("a reader was read after the loop's end") })
				case blockedUntilCancelled:
					return readFunc(func([]byte) (int, error) { block(ctx.Done()); return 0, ctx.Err() })
				case blockedUntilClosed:
					return readFunc(func([]byte) (int, error) { block(closed); return 0, io.ErrClosedPipe })
				}
				return bytes.NewReader(nil)
			}
			s.onClose = func(id int) error {
				if id == blockedUntilClosed {
					close(closed)
				}
				return nil
			}
			for range (filehash.Hasher{Hashes: hashes}).Readers(t.Context(), numbers(count), s.Open) {
				blocked.Wait()
				break
			}
			s.checkAllClosed()
		}
	})
}
