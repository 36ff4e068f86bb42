package verified

import (
	"bytes"
	"crypto"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

func TestReadAtBehavesAsThatOfABytesReader(t *testing.T) {
	for _, size := range []int{0, 1, 2 * segmentSize, 2*segmentSize + 100} {
		s := newSample(crypto.SHA256, size)
		f, _ := s.mustOpen(t)
		edges := []int{0, 1, segmentSize - 1, segmentSize, segmentSize + 1, 2 * segmentSize, max(0, size-1), size, size + 1}
		for _, offset := range edges {
			for _, length := range edges {
				wantN, wantErr := bytes.NewReader(s.data).ReadAt(make([]byte, length), int64(offset))
				if n, err := checkedReadAt(t, f, s.data, offset, length); n != wantN || err != wantErr {
					t.Errorf("%d bytes at %d of %d: got %d and %v, want %d and %v", length, offset, size, n, err, wantN, wantErr)
				}
			}
		}
		if n, err := f.ReadAt(make([]byte, 10), math.MaxInt64); n != 0 || err != io.EOF {
			t.Errorf("at the largest offset: %d, %v", n, err)
		}
		if n, err := f.ReadAt(make([]byte, 10), -1); n != 0 || err == nil || err == io.EOF {
			t.Errorf("at a negative offset: %d, %v", n, err)
		}
	}
}

func TestReadAtFindsAChangeInEverySegment(t *testing.T) {
	for _, s := range []sample{newSample(crypto.SHA256, runSize+segmentSize+100), newSample(crypto.SHA384, 9*segmentSize+100)} {
		f, h := s.mustOpen(t)
		for start := 0; start < len(s.data); start += segmentSize {
			what := fmt.Sprintf("%v, a change in the segment at %d", s.hash, start)
			h.source = bytes.NewReader(changedAt(s.data, start+50))
			n, err := checkedReadAt(t, f, s.data, 7, len(s.data))
			if wantMismatch(t, what, err); n != max(0, start-7) {
				t.Errorf("%s: got %d bytes, want all before it", what, n)
			}
			// The change fails a read of any byte of its segment, and of no other.
			_, err = checkedReadAt(t, f, s.data, start+60, 1)
			wantMismatch(t, what, err)
			for _, beside := range []int{start - 1, start + segmentSize} {
				if 0 <= beside && beside < len(s.data) {
					if _, err := checkedReadAt(t, f, s.data, beside, 1); err != nil {
						t.Errorf("%s: the byte at %d gave %v", what, beside, err)
					}
				}
			}
		}
	}
}

func TestALongReadStopsAtItsFirstFailure(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	f, h := s.mustOpen(t)
	for offset := 5; offset < len(s.data)-1; offset += runSize + segmentSize/2 {
		h.source = failingFrom(changedAt(s.data, offset), len(s.data)-1, errors.New("a later failure"))
		n, err := checkedReadAt(t, f, s.data, 0, len(s.data))
		if offset < 4*runSize {
			wantMismatch(t, "a change before a read error", err)
		}
		if want := segmentStart(int64(min(offset, 4*runSize))); int64(n) != want {
			t.Errorf("a change at %d: got %d bytes, want %d", offset, n, want)
		}
	}
}

// A test cannot choose the order in which real workers stop, so this one stands in for them.
func TestTheLowestFailureCountsInAnyOrder(t *testing.T) {
	const end = 4 * runSize
	for _, order := range [][]int64{{0, runSize, end}, {end, runSize, 0}, {runSize, 0, end + runSize}} {
		c := rangeCheck{rangeState: rangeState{end: end, passed: end}}
		for _, offset := range order {
			c.stopAt(offset, map[int64]error{0: errDisk}[offset])
		}
		if c.passed != 0 || c.err != errDisk {
			t.Errorf("after stops at %v, %d bytes have passed and the error is %v", order, c.passed, c.err)
		}
	}
}

func TestSegmentsCannotTradePlaces(t *testing.T) {
	s := newSample(crypto.SHA256, 3*segmentSize)
	f, h := s.mustOpen(t)
	h.source = io.NewSectionReader(bytes.NewReader(s.data), segmentSize, 2*segmentSize)
	_, err := checkedReadAt(t, f, s.data, 0, 2*segmentSize)
	wantMismatch(t, "the next segments in place of these", err)
}

// This source breaks the rules of io.ReaderAt: it keeps each buffer, and spoils it later.
func TestTheSourceNeverHasTheCallersBuffer(t *testing.T) {
	s := newSample(crypto.SHA256, 2*segmentSize)
	f, h := s.mustOpen(t)
	var kept [][]byte
	h.source = readerFunc(func(p []byte, offset int64) (int, error) {
		kept = append(kept, p)
		return bytes.NewReader(s.data).ReadAt(p, offset)
	})
	got := make([]byte, len(s.data))
	_, err := f.ReadAt(got, 0)
	for _, p := range kept {
		clear(p)
	}
	if err != nil || !bytes.Equal(got, s.data) {
		t.Errorf("got %v, or changed bytes", err)
	}
}

// A source with a timeout may give up on a read that goes on, and that later writes to the
// buffer. By then, the buffer must not hold checked bytes of any file.
func TestTheBufferOfAFailedReadIsNotReused(t *testing.T) {
	s := newSample(crypto.SHA256, segmentSize)
	var abandoned [][]byte
	timingOut := readerFunc(func(p []byte, _ int64) (int, error) {
		abandoned = append(abandoned, p)
		return 0, os.ErrDeadlineExceeded
	})
	other, _ := s.mustOpen(t)
	failures := map[string]func(){
		"Open":               func() { s.open(t, timingOut, nil) },
		"Open with an index": func() { s.open(t, timingOut, s.index) },
		"skipping bytes": func() {
			source := sequentialSource{file: fileWithReader{Reader: io.NewSectionReader(timingOut, 0, 2*segmentSize)}}
			source.ReadAt(make([]byte, 1), segmentSize)
		},
	}
	for what, fail := range failures {
		fail()
		r := other.Reader()
		r.Read(make([]byte, 1))
		for _, p := range abandoned {
			clear(p)
		}
		if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, s.data[1:]) {
			t.Errorf("after a timeout in %s, another file gave %v or changed bytes", what, err)
		}
	}
}

// A fileWithReader is an fs.File that can only read.
type fileWithReader struct {
	fs.File
	Reader io.Reader
}

func (f fileWithReader) Read(p []byte) (int, error) { return f.Reader.Read(p) }

var errDisk = errors.New("the disk has failed")

// liar returns a reader of data that misbehaves, each time in a random way, in about one call
// of four. It counts those calls in lies.
func liar(data []byte, lies *atomic.Int64) io.ReaderAt {
	var calls atomic.Uint64
	return readerFunc(func(p []byte, offset int64) (int, error) {
		r := rand.New(rand.NewPCG(calls.Add(1), 0))
		n, err := bytes.NewReader(data).ReadAt(p, offset)
		if r.IntN(4) > 0 {
			return n, err
		}
		lies.Add(1)
		switch r.IntN(8) {
		case 0:
			return r.IntN(n + 1), nil
		case 1:
			clear(p[n/2:])
			return n / 2, io.EOF
		case 2:
			clear(p)
			return r.IntN(n + 1), errDisk
		case 3:
			return []int{-1, len(p) + 1, math.MaxInt}[r.IntN(3)], nil
		case 4:
			copy(p, data[r.IntN(len(data)):])
		default:
			p[r.IntN(n)] ^= 0x10
		}
		return n, err
	})
}

func TestNoLieReachesAnyGoroutine(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	f, h := s.mustOpen(t)
	var lies, failures, successes atomic.Int64
	h.source = liar(s.data, &lies)
	var readers sync.WaitGroup
	for seed := range uint64(8) {
		readers.Go(func() {
			r, inOrder := shatest.NewRandom(seed), f.Reader()
			viaReader := readerFunc(func(p []byte, offset int64) (int, error) {
				inOrder.Seek(offset, io.SeekStart)
				return io.ReadFull(inOrder, p)
			})
			for i := range 40 {
				length := r.OneOf(1, 4096, segmentSize, 50_000)
				if i%20 == 0 {
					length = 3 * runSize
				}
				offset := r.IntN(len(s.data) - length + 1)
				if _, err := checkedReadAt(t, []io.ReaderAt{f, viaReader}[r.IntN(2)], s.data, offset, length); err != nil {
					failures.Add(1)
				} else {
					successes.Add(1)
				}
			}
		})
	}
	readers.Wait()
	if failures.Load() < 20 || failures.Load() > lies.Load() || successes.Load() < 20 {
		t.Errorf("%d lies gave %d failures and %d successes", lies.Load(), failures.Load(), successes.Load())
	}
}

// After a segment has failed, the serial pass reads it again. Whatever the host sends on
// either read, a File that Open returns has the true index.
func TestLiesDuringOpenGiveTheRealFileOrAnError(t *testing.T) {
	s := newSample(crypto.SHA256, 3*segmentSize+100)
	forged := sampleOf(s.hash, changedAt(s.data, segmentSize))
	var lies atomic.Int64
	source, opened := liar(s.data, &lies), 0
	const rounds = 150
	for i := range rounds {
		f, err := s.open(t, source, [][]byte{nil, s.index, forged.index}[i%3])
		if err == nil {
			if opened++; !bytes.Equal(f.Index(), s.index) {
				t.Fatal("Open returned a File with a wrong index")
			}
		}
	}
	if opened == 0 || opened == rounds {
		t.Errorf("%d of %d calls succeeded", opened, rounds)
	}
}

// eachWayToRead calls check with the error of each call that reads all of s from source.
func eachWayToRead(t *testing.T, s sample, source io.ReaderAt, check func(what string, err error)) {
	_, err := s.open(t, source, nil)
	check("Open", err)
	_, err = s.open(t, source, s.index)
	check("Open with an index", err)
	f, h := s.mustOpen(t)
	h.source = source
	_, err = checkedReadAt(t, f, s.data, 0, len(s.data))
	check("ReadAt", err)
	got, err := io.ReadAll(f.Reader())
	check("Read", err)
	var copied bytes.Buffer
	_, err = io.Copy(&copied, f.Reader())
	check("io.Copy", err)
	if !bytes.HasPrefix(s.data, got) || !bytes.HasPrefix(s.data, copied.Bytes()) {
		t.Error("a Reader gave wrong bytes")
	}
}

func TestAReadersErrorKeepsItsCause(t *testing.T) {
	s := newSample(crypto.SHA256, 2*segmentSize+100)
	lostConnection := &fs.PathError{Op: "get", Path: "model", Err: io.EOF}
	for _, cause := range []error{errDisk, io.ErrUnexpectedEOF, fs.ErrNotExist, lostConnection} {
		sources := []io.ReaderAt{
			failingFrom(s.data, 0, cause), failingFrom(s.data, segmentSize, cause), failingFrom(s.data, len(s.data)-1, cause),
			readerFunc(func(p []byte, offset int64) (int, error) { return copy(p, s.data[offset:]), cause }),
		}
		for i, source := range sources {
			eachWayToRead(t, s, source, func(what string, err error) {
				var pathError *fs.PathError
				if !errors.Is(err, cause) || errors.Is(err, ErrMismatch) || errors.Is(err, io.EOF) || err == io.ErrUnexpectedEOF ||
					!strings.Contains(err.Error(), cause.Error()) || errors.As(err, &pathError) != (cause == lostConnection) {
					t.Errorf("%s, source %d: %v gave %v", what, i, cause, err)
				}
			})
		}
	}
}

func TestFailuresOfALargeFile(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	eachWayToRead(t, s, failingFrom(s.data, 2*runSize+1, errDisk), func(what string, err error) {
		if !errors.Is(err, errDisk) || errors.Is(err, ErrMismatch) {
			t.Errorf("%s: got %v, want the reader's error", what, err)
		}
	})
	eachWayToRead(t, s, bytes.NewReader(changedAt(s.data, 2*runSize)), func(what string, err error) { wantMismatch(t, what, err) })
}

func TestAFileThatEndsTooSoonIsAMismatch(t *testing.T) {
	for _, size := range []int{2 * segmentSize, 2*segmentSize + 100} {
		s := newSample(crypto.SHA256, size)
		for _, length := range []int{0, segmentSize, size - 1} {
			eachWayToRead(t, s, bytes.NewReader(s.data[:length]), func(what string, err error) { wantMismatch(t, what, err) })
		}
	}
}

func TestOddCounts(t *testing.T) {
	s := newSample(crypto.SHA256, 2*segmentSize+100)
	for name, c := range map[string]struct {
		source   readerFunc
		succeeds bool
	}{
		"short counts":              {func(p []byte, offset int64) (int, error) { return copy(p[:min(len(p), 1000)], s.data[offset:]), nil }, true},
		"io.EOF with a full buffer": {func(p []byte, offset int64) (int, error) { return copy(p, s.data[offset:]), io.EOF }, true},
		"no progress":               {func([]byte, int64) (int, error) { return 0, nil }, false},
		"a negative count":          {func([]byte, int64) (int, error) { return -1, nil }, false},
		"too high a count":          {func(p []byte, offset int64) (int, error) { return copy(p, s.data[offset:]) + 1, nil }, false},
	} {
		eachWayToRead(t, s, c.source, func(what string, err error) {
			if (err == nil) != c.succeeds || errors.Is(err, io.EOF) {
				t.Errorf("%s, %s: got %v", what, name, err)
			}
		})
	}
}

// onHelper reports whether the calling goroutine is one that a rangeCheck has started.
func onHelper() bool {
	stack := make([]byte, 8<<10)
	return bytes.Contains(stack[:runtime.Stack(stack, false)], []byte("workAsHelper"))
}

func TestAPanicOfTheSourceReachesTheCaller(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	always := readerFunc(func([]byte, int64) (int, error) { panic(errDisk) })
	inHelpers := meetingOf(t, 4, s.data, func() {
		if onHelper() {
			panic(errDisk)
		}
	})
	for name, call := range map[string]func(){
		"in the serial pass": func() { s.open(t, always, nil) },
		"in every worker":    func() { s.open(t, always, s.index) },
		"in the helpers":     func() { s.open(t, inHelpers, s.index) },
	} {
		func() {
			defer func() {
				if got := recover(); got != errDisk {
					t.Errorf("a panic %s: recovered %v", name, got)
				}
			}()
			call()
		}()
	}
}

func TestARunWhoseGoroutineEndsHasNotPassed(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	source := meetingOf(t, 4, s.data, func() {
		if onHelper() {
			runtime.Goexit()
		}
	})
	if _, err := s.open(t, source, s.index); !errors.Is(err, errNoReturn) {
		t.Errorf("got %v, want %v", err, errNoReturn)
	}
}

func TestReadAtDoesNotAllocate(t *testing.T) {
	hashtest.NeedNoAllocations(t)
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	f, _ := s.mustOpen(t)
	for _, length := range []int{1, 4096, 256 << 10, largeSize - 1} {
		p := make([]byte, length)
		if got := hashtest.Allocations(func() { f.ReadAt(p, int64(largeSize-length)) }); got > 0 {
			t.Errorf("a read of %d bytes makes %v allocations", length, got)
		}
	}
}
