//go:build !enclave

package fileengine

import (
	"crypto/md5"
	"errors"
	"hash"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/sha256"
)

// startRound opens the paths on an engine that starts no goroutine, so that the test can be
// its worker, and takes the first piece of each.
func startRound(t *testing.T, hashes hashList, paths ...string) (*Engine, *worker, []*task) {
	return startRoundOn(newEngine(Config{}, 1, 32), t, hashes, paths...)
}

func startRoundOn(e *Engine, t *testing.T, hashes hashList, paths ...string) (*Engine, *worker, []*task) {
	w := &worker{buf: make([]byte, 2<<20)}
	e.ctx, e.workers = t.Context(), 1
	for _, path := range paths {
		e.paths = append(e.paths, &task{Job: Job{Name: path, Kind: RegularFile, Hashes: hashes}})
	}
	tasks := slices.Clone(e.paths)
	e.mu.Lock()
	e.gatherRound(w)
	e.mu.Unlock()
	return e, w, tasks
}

// finishRounds hashes the round that startRound has begun, and all that follow.
func finishRounds(e *Engine, w *worker) {
	e.hashRound(w)
	e.endRound(w)
	e.work()
}

func TestTruncatingAMappedFileAffectsOnlyThatFile(t *testing.T) {
	dir := t.TempDir()
	mapped, mappedContent := randomFile(t, dir, minMappingSize+1)
	small, smallContent := randomFile(t, dir, 20_000)
	hashtest.EachPlan(t, func(t *testing.T) {
		for _, hashes := range []hashList{allHashes[:1], onlySHA256, allHashes[3:4]} {
			doomed, _ := randomFile(t, dir, minMappingSize+2)
			e, w, tasks := startRound(t, hashes, mapped, small, doomed)
			if !tasks[2].isMapped() {
				finishRounds(e, w)
				t.Skip("files are not mapped in this build or on this file system")
			}
			if err := os.Truncate(doomed, 10_000); err != nil {
				t.Fatal(err)
			}
			finishRounds(e, w)
			if !equalSums(tasks[0].sums, sumsOf(hashes, mappedContent)) || !equalSums(tasks[1].sums, sumsOf(hashes, smallContent)) {
				t.Errorf("the other files gave %x, %v and %x, %v", tasks[0].sums, tasks[0].Err, tasks[1].sums, tasks[1].Err)
			}
			if !errors.Is(tasks[2].Err, ErrChanged) || e.Stats().Bytes != int64(len(mappedContent)+len(smallContent)+10_000) {
				t.Errorf("the truncated file gave %v, and %d bytes were counted", tasks[2].Err, e.Stats().Bytes)
			}
		}
	})
}

func TestOtherHashesGetPlainBlockingReads(t *testing.T) {
	path, content := randomFile(t, t.TempDir(), minMappingSize+1)
	mac := func() hash.Hash { return hmac.New(sha256.New, []byte("key")) }
	for _, hashes := range []hashList{{md5.New}, {sha256.New, md5.New}, {mac}, {sha256.New, treeHashes[0]}} {
		e, w, tasks := startRound(t, hashes, path)
		flags, err := unix.FcntlInt(tasks[0].file.Fd(), unix.F_GETFL, 0)
		if tasks[0].isMapped() || err != nil || flags&unix.O_NONBLOCK != 0 {
			t.Errorf("mapped: %v, flags %#x, %v", tasks[0].isMapped(), flags, err)
		}
		if finishRounds(e, w); !equalSums(tasks[0].sums, sumsOf(hashes, content)) {
			t.Errorf("got %x, %v", tasks[0].sums, tasks[0].Err)
		}
	}
}

func TestFileThatIsNotCachedIsReadAheadOnASlowDisk(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	path, content := randomFile(t, t.TempDir(), mappingSize+minMappingSize+5)
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	hashUncached := func(isSlow bool) (requested int64) {
		if err := errors.Join(f.Sync(), unix.Fadvise(int(f.Fd()), 0, 0, unix.FADV_DONTNEED)); err != nil {
			t.Skip("this file system cannot drop a file from its cache: ", err)
		}
		e := newEngine(Config{}, 1, 32)
		e.disk.isSlow.Store(isSlow)
		_, w, tasks := startRoundOn(e, t, onlySHA256, path, path)
		requested = tasks[0].requested
		if finishRounds(e, w); !equalSums(tasks[0].sums, sumsOf(onlySHA256, content)) {
			t.Errorf("the result is %x, %v", tasks[0].sums, tasks[0].Err)
		}
		return requested
	}
	hashUncached(false)
	// The check for cached bytes starts a read, which a fast disk sometimes finishes in time.
	for range 30 {
		if hashUncached(true) >= int64(len(content)) {
			return
		}
	}
	t.Error("the whole file was never asked for at the start")
}

// An overstatedFile keeps reporting one version, as a file system does that only estimates sizes.
type overstatedFile struct {
	localFile
	stated version
}

func (f overstatedFile) version() (version, error) { return f.stated, nil }

// Mapped memory shows zeros, with no fault, from the true end of a file to the end of that page.
func TestMappingAddsNoZerosToAFileWhoseSizeIsOverstated(t *testing.T) {
	for _, stated := range []int{checkInterval + maxPieceSize, 2 * checkInterval} {
		path, content := randomFile(t, t.TempDir(), stated)
		e, w, tasks := startRound(t, onlySHA256, path)
		file := tasks[0]
		file.input, content = overstatedFile{file.file, file.opened}, content[:stated-9]
		err := os.Truncate(path, int64(len(content)))
		if finishRounds(e, w); err != nil || !equalSums(file.sums, sumsOf(onlySHA256, content)) {
			t.Errorf("%d of %d bytes were hashed, with the errors %v and %v", file.size, len(content), err, file.Err)
		}
	}
}

// A delayedFile takes a given time for each read. Its descriptor is invalid, so none of its
// bytes seem cached.
type delayedFile struct {
	localFile
	delay time.Duration
}

func (delayedFile) Fd() uintptr { return ^uintptr(0) }

func (f delayedFile) ReadAt(p []byte, _ int64) (int, error) {
	time.Sleep(f.delay)
	return len(p), nil
}

func TestFilesTakeTurnsAtTheDiskFromTheFirstSlowRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d disk
		for i, read := range []struct {
			delay     time.Duration
			takesTurn bool
		}{{0, false}, {time.Millisecond, false}, {8 * time.Millisecond, true}, {0, true}} {
			if started, _ := d.prefetch(delayedFile{delay: read.delay}, 0, readAheadSize); started != read.takesTurn {
				t.Errorf("read %d takes %v: prefetch returns %v", i, read.delay, started)
			}
		}
	})
}

// A stopping run closes a custom input at any moment, and the program may then be given the same descriptor.
func TestClosingAFileKeepsItsDescriptorUntilPrefetchReturns(t *testing.T) {
	path, _ := randomFile(t, t.TempDir(), 1)
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	fd := f.Fd()
	var d disk
	d.isSlow.Store(true)
	d.turn.Lock()
	var prefetching sync.WaitGroup
	prefetching.Go(func() { d.prefetch(f, 0, 1) })
	for !strings.Contains(strings.Join(hashtest.StartedByCaller(), ""), "[sync.Mutex.Lock") {
		runtime.Gosched()
	}
	f.Close()
	if _, err := unix.FcntlInt(fd, unix.F_GETFD, 0); err != nil {
		t.Error("the descriptor was given back while prefetch still had it:", err)
	}
	d.turn.Unlock()
	prefetching.Wait()
}
