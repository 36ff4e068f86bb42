package filehash_test

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/internal/cpu"
)

// These tests run on package synctest's clock, which moves only while every goroutine is
// blocked. So they do not depend on the machine's speed, and a loop that hangs fails at once.

// pause returns an empty reader whose Read takes the given time.
func pause(duration time.Duration) io.Reader {
	return readFunc(func([]byte) (int, error) { time.Sleep(duration); return 0, io.EOF })
}

func TestLaterFilesDoNotDelayAResult(t *testing.T) {
	slowOpen := func(duration time.Duration, err error) func() (io.ReadCloser, error) {
		return func() (io.ReadCloser, error) {
			time.Sleep(duration)
			return io.NopCloser(bytes.NewReader(nil)), err
		}
	}
	for name, openLater := range map[string]func() (io.ReadCloser, error){
		"slow opens":                  slowOpen(5*time.Millisecond, nil),
		"slow opens that fail":        slowOpen(5*time.Millisecond, fs.ErrNotExist),
		"fairly slow opens that fail": slowOpen(300*time.Microsecond, fs.ErrNotExist),
		"a few bytes at a time": func() (io.ReadCloser, error) {
			return io.NopCloser(readFunc(func(p []byte) (int, error) {
				time.Sleep(700 * time.Microsecond)
				return min(len(p), 16), nil
			})), nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				data := content(0, 100_000)
				open := func(_ context.Context, name string) (io.ReadCloser, error) {
					if name != "0" {
						return openLater()
					}
					time.Sleep(time.Microsecond) // The later names are queued meanwhile.
					return io.NopCloser(bytes.NewReader(data)), nil
				}
				start := time.Now()
				for r := range (filehash.Hasher{Workers: 1}).Readers(t.Context(), numbers(-1), open) {
					checkSHA256(t, r, "0", data)
					if delay := time.Since(start); delay > 100*time.Millisecond {
						t.Errorf("the first result took %v", delay)
					}
					break
				}
			})
		})
	}
}

// More files block than the number at which the workers stop opening files.
func TestBlockedFilesDoNotDelayAnEarlierResult(t *testing.T) {
	if cpu.Enclave {
		t.Skip("an enclave has too few threads to leave one with every blocked file")
	}
	for workers := 1; workers <= 2; workers++ {
		synctest.Test(t, func(t *testing.T) {
			data, start := content(0, 5<<20), time.Now()
			s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader {
				if id > 0 {
					return io.MultiReader(bytes.NewReader(content(id, 100<<10)), pause(time.Hour))
				}
				time.Sleep(time.Microsecond) // The later names are queued meanwhile.
				return bytes.NewReader(data)
			}}
			for r := range (filehash.Hasher{Workers: workers}).Readers(t.Context(), numbers(-1), s.Open) {
				checkSHA256(t, r, "0", data)
				if delay := time.Since(start); delay > time.Second {
					t.Errorf("with %d workers, the first result took %v", workers, delay)
				}
				break
			}
			s.checkAllClosed()
		})
	}
}

func TestOneBlockedFileDoesNotStopManySlowOnes(t *testing.T) {
	const slowFiles = 32
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		s := &store{t: t, newReader: func(_ context.Context, id int) io.Reader {
			switch {
			case id < slowFiles-1:
				return pause(time.Second)
			case id < slowFiles:
				return io.MultiReader(bytes.NewReader(content(id, 200_000)), pause(time.Second))
			}
			return io.MultiReader(bytes.NewReader(content(id, 200_000)), pause(time.Hour))
		}}
		for r := range (filehash.Hasher{Workers: 1}).Readers(t.Context(), numbers(slowFiles+1), s.Open) {
			if delay := time.Since(start); r.Err != nil || r.Name != strconv.Itoa(slowFiles) && delay > time.Minute {
				t.Errorf("file %s came after %v, with the error %v", r.Name, delay, r.Err)
			}
		}
	})
}

func TestBreakWhileOpensWaitForAReaderToClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connection := make(chan struct{}, 1)
		s := &store{t: t, onClose: func(int) error { <-connection; return nil }}
		s.newReader = func(context.Context, int) io.Reader {
			connection <- struct{}{} // This ignores the context.
			return pause(20 * time.Millisecond)
		}
		for range (filehash.Hasher{}).Readers(t.Context(), numbers(-1), s.Open) {
			break
		}
		s.checkAllClosed()
	})
}

func TestPanicIsNotHiddenByBlockedNames(t *testing.T) {
	for _, place := range []string{"open", "the loop's body"} {
		synctest.Test(t, func(t *testing.T) {
			s := &store{t: t, newReader: func(context.Context, int) io.Reader {
				if time.Sleep(time.Millisecond); place == "open" {
					panic(place)
				}
				return bytes.NewReader(nil)
			}}
			got := panicOf(func() {
				ctx, cancel := context.WithCancel(t.Context())
				defer cancel()
				names := func(yield func(string) bool) {
					if yield("0") {
						<-ctx.Done()
					}
				}
				for range (filehash.Hasher{}).Readers(ctx, names, s.Open) {
					panic(place)
				}
			})
			if got != place {
				t.Errorf("a panic in %s gave %v", place, got)
			}
			s.checkAllClosed()
		})
	}
}
