package verified

import (
	"bytes"
	"context"
	"crypto"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// checkOpen fails the test unless Open succeeds exactly if the standard library gives digest
// for the first size bytes of data. A File must then give those bytes and their true index.
func checkOpen(t *testing.T, what string, data []byte, size int, digest []byte, o Options) (succeeded bool) {
	t.Helper()
	what = fmt.Sprintf("%s, %v, %d of %d bytes", what, o.Hash, size, len(data))
	want := sampleOf(o.Hash, data[:min(size, len(data))])
	f, err := Open(t.Context(), bytes.NewReader(data), int64(size), digest, o)
	if size > len(data) || !bytes.Equal(want.digest, digest) {
		if wantMismatch(t, what, err); f != nil {
			t.Errorf("%s: Open returned a File", what)
		}
		return false
	}
	if err != nil {
		t.Errorf("%s: %v", what, err)
		return false
	}
	if f.Size() != want.size() || !bytes.Equal(f.Index(), want.index) {
		t.Errorf("%s: the File has the size %d, or a wrong index", what, f.Size())
	}
	if n, err := checkedReadAt(t, f, want.data, 0, size+1); n != size || err != io.EOF {
		t.Errorf("%s: ReadAt gave %d and %v", what, n, err)
	}
	return true
}

// randomSize returns a length of at most maxSegments+1 segments. Most are beside the end of a
// segment, or beside a length at which the padding takes another block.
func randomSize(r shatest.Random, maxSegments int) int {
	tail := r.OneOf(0, 0, 0, 1, 55, 56, 63, 64, 65, 111, 112, 127, 128, 129, r.IntN(segmentSize),
		segmentSize-17, segmentSize-16, segmentSize-9, segmentSize-8, segmentSize-1)
	return r.IntN(maxSegments+1)*segmentSize + tail
}

// randomIndex returns an index that is made from those of a and b, and says how.
func randomIndex(r shatest.Random, a, b sample) (index []byte, how string) {
	someStates := func(s sample) int { return r.IntN(len(s.data)/segmentSize+1) * s.stateSize() }
	switch r.IntN(12) {
	case 0:
		return nil, "no index"
	case 1:
		return a.index[:r.IntN(len(a.index))], "a cut index"
	case 2:
		return slices.Concat(a.index, r.Bytes(1+r.IntN(200))), "an extended index"
	case 3:
		return changedAt(a.index, r.IntN(len(a.index))), "a flipped index"
	case 4, 5:
		cut := headerSize + min(someStates(a), someStates(b))
		return slices.Concat(a.index[:cut], b.index[cut:]), "a spliced index"
	case 6:
		return slices.Concat(a.index[:headerSize], a.index[headerSize+someStates(a):]), "an index from a later state"
	case 7:
		index = sampleOf(hashes[r.IntN(len(hashes))], a.data).index
		return slices.Concat(a.index[:r.OneOf(0, headerSize)], index[r.OneOf(0, headerSize):]), "another hash's index"
	case 8:
		return slices.Concat(a.index[:headerSize], r.Bytes(len(a.index)-headerSize)), "random states"
	}
	return a.index, "an intact index"
}

func TestOpenSucceedsExactlyIfTheDigestMatches(t *testing.T) {
	useFourWorkers(t)
	rounds := 4000
	if testing.Short() || hashtest.RaceDetector {
		rounds = 200
	}
	successes := 0
	for seed := range rounds {
		r, maxSegments := shatest.NewRandom(uint64(seed)), 3
		if seed%50 == 0 {
			maxSegments = largeSize / segmentSize
		}
		real := sampleOf(hashes[r.IntN(len(hashes))], r.Bytes(randomSize(r, maxSegments)))
		data, size, digest := real.data, len(real.data), real.digest
		switch r.IntN(14) {
		case 0, 1:
			if size > 0 {
				data = changedAt(data, r.OneOf(0, size-1, r.IntN(size)))
			}
		case 2:
			data = data[:min(size, randomSize(r, maxSegments))]
			size = r.OneOf(size, len(data))
		case 3:
			data = slices.Concat(data, r.Bytes(randomSize(r, 1)))
			size = r.OneOf(size, len(data))
		case 4:
			data = data[r.IntN(size/segmentSize+1)*segmentSize:]
			size = len(data)
		case 5:
			size = max(0, size+r.OneOf(-segmentSize, -64, -1, 1, 64, segmentSize))
		case 6:
			digest = changedAt(digest, r.IntN(len(digest)))
		}
		a, b := real, sampleOf(real.hash, data)
		if r.Bool() {
			a, b = b, a
		}
		index, how := randomIndex(r, a, b)
		if checkOpen(t, fmt.Sprintf("seed %d, %s", seed, how), data, size, digest, Options{Hash: real.hash, Index: index, Workers: r.IntN(4)}) {
			successes++
		}
	}
	if successes < rounds/4 || successes > 3*rounds/4 {
		t.Errorf("%d of %d calls succeeded, so one outcome is hardly tested", successes, rounds)
	}
}

func FuzzIndex(f *testing.F) {
	var samples []sample
	for i, h := range hashes {
		s := newSample(h, 3*segmentSize+i%2*100)
		samples = append(samples, s)
		f.Add(uint8(i), uint16(0), s.index)
		f.Add(uint8(i), uint16(20_000), s.index)
		f.Add(uint8(i), uint16(0), s.index[:headerSize+s.stateSize()+i])
	}
	f.Fuzz(func(t *testing.T, which uint8, change uint16, index []byte) {
		s := samples[int(which)%len(samples)]
		data := s.data
		if 0 < change && int(change) <= len(data) {
			data = changedAt(data, int(change)-1)
		}
		checkOpen(t, "a fuzzed index", data, len(data), s.digest, Options{Hash: s.hash, Index: index})
	})
}

func TestEveryKernel(t *testing.T) {
	samples := []sample{newSample(crypto.SHA256, runSize+7*segmentSize+1), newSample(crypto.SHA384, runSize+3*segmentSize)}
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, s := range samples {
			checkOpen(t, "no index", s.data, len(s.data), s.digest, Options{Hash: s.hash})
		}
	})
}

// A forger changes one segment, and may give each state from the real file or from the forgery.
// The best index then has only one link that does not hold. This tries every such link: the
// one from the initial value, one in each lane, and the one to the digest.
func TestOneBrokenLinkIsFound(t *testing.T) {
	for _, s := range []sample{newSample(crypto.SHA256, runSize+segmentSize+100), newSample(crypto.SHA512_224, 5*segmentSize)} {
		for offset := 0; offset < len(s.data); offset += segmentSize {
			data := changedAt(s.data, offset+99)
			_, err := s.open(t, bytes.NewReader(data), s.index)
			wantMismatch(t, fmt.Sprintf("%v, a change at %d with the real index", s.hash, offset), err)
		}
		forged := sampleOf(s.hash, changedAt(s.data, 0))
		for cut := headerSize; cut <= len(s.index); cut += s.stateSize() {
			_, err := s.open(t, bytes.NewReader(forged.data), slices.Concat(forged.index[:cut], s.index[cut:]))
			wantMismatch(t, fmt.Sprintf("%v, with %d bytes of the forgery's index", s.hash, cut), err)
		}
	}
}

// The end of a file would hash to the digest if the index could choose the first state, or
// the length in the padding.
func TestAnIndexCannotChooseTheStartOrThePadding(t *testing.T) {
	for _, h := range hashes {
		s := newSample(h, 2*segmentSize+100)
		later := slices.Concat(s.index[:headerSize], s.index[headerSize+s.stateSize():])
		for _, index := range [][]byte{s.index, later} {
			for _, data := range [][]byte{s.data[segmentSize:], s.data[2*segmentSize:], s.data[:2*segmentSize], nil} {
				checkOpen(t, "part of the file", data, len(data), s.digest, Options{Hash: h, Index: index})
			}
		}
		// A state is not the digest of the bytes that gave it.
		checkOpen(t, "a state as the digest", s.data, segmentSize, s.index[headerSize:][:h.Size()], Options{Hash: h, Index: s.index})
	}
}

// This covers the header, and the bytes of a state that a truncated digest leaves out.
func TestAnyDamageToAnIndexIsRepaired(t *testing.T) {
	for _, h := range hashes {
		s := newSample(h, segmentSize)
		for i := range s.index {
			checkOpen(t, fmt.Sprintf("a change at index[%d]", i), s.data, len(s.data), s.digest, Options{Hash: h, Index: changedAt(s.index, i)})
		}
	}
}

func TestAnyDifferenceInTheDigestIsFound(t *testing.T) {
	for _, h := range hashes {
		s := newSample(h, 100)
		for i := range s.digest {
			checkOpen(t, fmt.Sprintf("a change at digest[%d]", i), s.data, len(s.data), changedAt(s.digest, i), Options{Hash: h})
		}
	}
}

func TestOpenReadsEachByteOnceUnlessTheIndexIsWrong(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	for _, c := range []struct {
		name    string
		index   []byte
		rereads bool
	}{
		{"no index", nil, false},
		{"the index", s.index, false},
		{"the index of the file before it grew", s.index[:headerSize+70*s.stateSize()], false},
		{"another version", changedAt(changedAt(s.index, 4), headerSize), false},
		{"another hash", changedAt(changedAt(s.index, 5), headerSize), false},
		{"a wrong first state", changedAt(s.index, headerSize), true},
		{"a wrong last state", changedAt(s.index, len(s.index)-1), true},
	} {
		h := newHost(s.data)
		f, err := s.open(t, h, c.index)
		if err != nil || !bytes.Equal(f.Index(), s.index) {
			t.Fatalf("%s: got %v, or a wrong index", c.name, err)
		}
		if read := h.bytesRead.Load(); read < s.size() || read > 2*s.size() || read > s.size() != c.rereads {
			t.Errorf("%s: Open read %d bytes of %d", c.name, read, s.size())
		}
	}
}

func TestNoMemoryIsSharedWithTheCaller(t *testing.T) {
	s := newSample(crypto.SHA256, 3*segmentSize+1)
	index, digest := bytes.Clone(s.index), bytes.Clone(s.digest)
	h := newHost(s.data)
	f, err := Open(t.Context(), h, s.size(), digest, Options{Index: index})
	if err != nil {
		t.Fatal(err)
	}
	clear(index)
	clear(digest)
	clear(f.Index())
	if _, err := checkedReadAt(t, f, s.data, 0, len(s.data)); err != nil || !bytes.Equal(f.Index(), s.index) {
		t.Errorf("after the caller cleared its slices: %v, or a wrong index", err)
	}
}

// Each link of the forgery holds in one of two indexes. The host switches between them, in
// the caller's slice, while Open is checking.
func TestOpenCopiesTheIndexBeforeItChecksIt(t *testing.T) {
	s := newSample(crypto.SHA256, runSize+100)
	forged := sampleOf(s.hash, changedAt(s.data, 0))
	source := readerFunc(func(p []byte, offset int64) (int, error) {
		if offset >= runSize {
			copy(forged.index, s.index)
		}
		return bytes.NewReader(forged.data).ReadAt(p, offset)
	})
	_, err := s.open(t, source, forged.index)
	wantMismatch(t, "an index that changes", err)
}

func TestBadArgumentsAreRefusedBeforeAnyRead(t *testing.T) {
	unread := readerFunc(func([]byte, int64) (int, error) {
		t.Error("Open read from the source")
		return 0, io.EOF
	})
	for _, c := range []struct {
		source     io.ReaderAt
		size       int64
		digestSize int
		hash       crypto.Hash
		want       string
	}{
		{unread, 1, 20, crypto.SHA1, "SHA-1 is not a SHA-2 hash"},
		{unread, 1, 32, crypto.SHA3_256, "SHA3-256 is not a SHA-2 hash"},
		{unread, 1, 32, 256 + crypto.SHA256, "is not a SHA-2 hash"},
		{unread, 1, 64, 0, "the digest has 64 bytes, but one of SHA-256 has 32"},
		{unread, 1, 0, 0, "the digest has 0 bytes"},
		{unread, 1, 32, crypto.SHA512, "one of SHA-512 has 64"},
		{unread, -1, 32, 0, "the size -1"},
		{unread, 1<<40 + 1, 32, 0, "1 TiB"},
		{unread, math.MaxInt64, 32, 0, "1 TiB"},
		{nil, 1, 32, 0, "the reader is nil"},
	} {
		f, err := Open(t.Context(), c.source, c.size, make([]byte, c.digestSize), Options{Hash: c.hash})
		if f != nil || err == nil || !strings.Contains(err.Error(), c.want) || errors.Is(err, ErrMismatch) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAFalseSizeTakesLittleTimeAndMemory(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, 3*segmentSize)
	for _, size := range []int64{512 << 30, 1 << 40} {
		for _, index := range [][]byte{nil, s.index, slices.Concat(s.index, make([]byte, 1<<20))} {
			var reads atomic.Int64
			source := readerFunc(func(p []byte, offset int64) (int, error) {
				reads.Add(1)
				return bytes.NewReader(s.data).ReadAt(p, offset)
			})
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := Open(t.Context(), source, size, s.digest, Options{Index: index})
			runtime.ReadMemStats(&after)
			wantMismatch(t, "a false size", err)
			if allocated := after.TotalAlloc - before.TotalAlloc; reads.Load() > 4 || allocated > 4<<20 {
				t.Errorf("a size of %d and an index of %d bytes: %d reads, %d bytes allocated", size, len(index), reads.Load(), allocated)
			}
		}
	}
}

func TestASmallFileTakesNoGoroutineAndNoLargeBuffer(t *testing.T) {
	useFourWorkers(t)
	for _, size := range []int{0, 1, 3000, 100_000} {
		s := newSample(crypto.SHA256, size)
		for _, index := range [][]byte{nil, s.index} {
			source := readerFunc(func(p []byte, offset int64) (int, error) {
				if started := hashtest.StartedByCaller(); len(started) > 0 || cap(p) > 2*size {
					t.Errorf("%d bytes: a buffer of %d bytes, and these goroutines: %s", size, cap(p), started)
				}
				return bytes.NewReader(s.data).ReadAt(p, offset)
			})
			f, err := s.open(t, source, index)
			if err != nil {
				t.Fatal(err)
			}
			if n, err := io.Copy(io.Discard, f.Reader()); n != s.size() || err != nil {
				t.Errorf("%d bytes: copied %d, %v", size, n, err)
			}
		}
	}
}

// meetingOf returns a reader of data whose calls wait until count of them run at once, and
// then call each. It fails the test if they never do, or if more than count do.
func meetingOf(t *testing.T, count int, data []byte, each func()) io.ReaderAt {
	var running atomic.Int64
	met := make(chan struct{})
	meet := sync.OnceFunc(func() { close(met) })
	return readerFunc(func(p []byte, offset int64) (int, error) {
		defer running.Add(-1)
		if now := running.Add(1); now == int64(count) {
			meet()
		} else if now > int64(count) {
			t.Errorf("%d reads at once, want %d", now, count)
		}
		select {
		case <-met:
		case <-time.After(time.Minute):
			t.Errorf("there were never %d reads at once", count)
			meet()
		}
		runtime.Gosched()
		each()
		return bytes.NewReader(data).ReadAt(p, offset)
	})
}

func TestOpenAndLongReadsUseTheirWorkers(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	for workers, want := range map[int]int{0: 4, 1: 1, 3: 3, 1000: 4} {
		h := &host{source: meetingOf(t, want, s.data, func() {})}
		f, err := Open(t.Context(), h, s.size(), s.digest, Options{Index: s.index, Workers: workers})
		if err != nil {
			t.Fatal(err)
		}
		h.source = meetingOf(t, want, s.data, func() {})
		if _, err := checkedReadAt(t, f, s.data, 1, len(s.data)-1); err != nil {
			t.Error(err)
		}
	}
}

func TestOpenEndsWithItsContext(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	for _, o := range []Options{{Workers: 1}, {Workers: 2}, {Workers: 1, Index: s.index}, {Workers: 2, Index: s.index}} {
		ctx, cancel := context.WithCancel(t.Context())
		h := &host{source: readerFunc(func(p []byte, offset int64) (int, error) {
			cancel()
			return bytes.NewReader(s.data).ReadAt(p, offset)
		})}
		if _, err := Open(ctx, h, s.size(), s.digest, o); !errors.Is(err, context.Canceled) || h.bytesRead.Load() > 2*runSize {
			t.Errorf("with %d workers: %v after %d bytes", o.Workers, err, h.bytesRead.Load())
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	f, err := Open(ctx, newHost(s.data), s.size(), s.digest, Options{Index: s.index})
	if cancel(); err != nil {
		t.Fatal(err)
	}
	if _, err := checkedReadAt(t, f, s.data, 0, 100); err != nil {
		t.Errorf("a read after the context of Open has ended: %v", err)
	}
	if _, err := Open(ctx, newHost(nil), 0, newSample(s.hash, 0).digest, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("an empty file after the context has ended: %v", err)
	}
}
