package filehash_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// patience is how long a test waits for something that should happen at once.
const patience = time.Minute

var noise = sync.OnceValue(func() []byte {
	data := make([]byte, 6<<20)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
})

// content returns size random bytes, which are different for each id.
func content(id, size int) []byte { return noise()[id%4096*61:][:size] }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeFiles makes a folder with a file of each size, whose bytes are content(i, sizes[i]).
func writeFiles(t testing.TB, sizes ...int) (dir string, paths []string) {
	dir = t.TempDir()
	for i, size := range sizes {
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("%04d", i)))
		must(t, os.WriteFile(paths[i], content(i, size), 0o666))
	}
	return dir, paths
}

// checkSHA256 fails the test unless r is the default Hasher's result for data.
func checkSHA256(t testing.TB, r filehash.Result, name string, data []byte) {
	t.Helper()
	want := sha256.Sum256(data)
	if r.Name != name || r.Err != nil || r.Size != int64(len(data)) || len(r.Sums) != 1 || !bytes.Equal(r.Sums[0], want[:]) {
		t.Errorf("got %q, %d bytes, %x, %v; want %q, %d bytes, %x", r.Name, r.Size, r.Sums, r.Err, name, len(data), want)
	}
}

// numbers yields "0", "1" and so on, count times, or for ever if count is negative.
func numbers(count int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i != count && yield(strconv.Itoa(i)); i++ {
		}
	}
}

// A readFunc is a function as an io.Reader.
type readFunc func(p []byte) (int, error)

func (f readFunc) Read(p []byte) (int, error) { return f(p) }

// endless never runs out of bytes.
var endless = readFunc(func(p []byte) (int, error) { return len(p), nil })

// A store opens readers whose names are numbers, and checks that each is closed once.
type store struct {
	t         *testing.T
	newReader func(ctx context.Context, id int) io.Reader
	onClose   func(id int) error // optional

	open, mostOpen atomic.Int64
}

func (s *store) Open(ctx context.Context, name string) (io.ReadCloser, error) {
	id, _ := strconv.Atoi(name)
	r := &storeReader{Reader: s.newReader(ctx, id), store: s, id: id}
	raiseTo(&s.mostOpen, s.open.Add(1))
	return r, nil
}

func raiseTo(most *atomic.Int64, n int64) {
	for old := most.Load(); n > old && !most.CompareAndSwap(old, n); old = most.Load() {
	}
}

func (s *store) checkAllClosed() {
	s.t.Helper()
	if n := s.open.Load(); n != 0 {
		s.t.Errorf("%d readers are still open", n)
	}
}

type storeReader struct {
	io.Reader
	store  *store
	id     int
	closed atomic.Bool
}

func (r *storeReader) Close() error {
	if r.closed.Swap(true) {
		r.store.t.Errorf("reader %d was closed twice", r.id)
	}
	r.store.open.Add(-1)
	if r.store.onClose != nil {
		return r.store.onClose(r.id)
	}
	return nil
}

// waitFor waits until c is closed, and fails the test if that takes too long.
func waitFor(t *testing.T, c <-chan struct{}, what string) {
	select {
	case <-c:
	case <-time.After(patience):
		t.Errorf("gave up waiting for %s", what)
	}
}

// outerFrame matches the functions in which one of the engine's goroutines may still be
// returning after it has announced its end.
var outerFrame = regexp.MustCompile(`\.\(\*Engine\)\.(guard\(|spawn\.|Run\.)`)

// checkNoGoroutines fails the test if a goroutine is still at work in the engine.
func checkNoGoroutines(t *testing.T) {
	t.Helper()
	for _, stack := range hashtest.Stacks() {
		frames, creator, _ := strings.Cut(stack, "\ncreated by ")
		if strings.HasPrefix(creator, "time.") {
			continue // The timer that follows a lack of descriptors may fire after its run, to no effect.
		}
		for line := range strings.Lines(frames) {
			if strings.Contains(line, "internal/fileengine.") && !outerFrame.MatchString(line) {
				t.Fatalf("a goroutine is left:\n%s", stack)
			}
		}
	}
}

// forEachCoreCount runs test with GOMAXPROCS at 1, 2 and 24, or only at 2 with -short.
func forEachCoreCount(t *testing.T, test func(t *testing.T)) {
	counts := []int{1, 2, 24}
	if testing.Short() {
		counts = []int{2}
	}
	for _, count := range counts {
		t.Run(fmt.Sprint("GOMAXPROCS=", count), func(t *testing.T) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(count))
			test(t)
			checkNoGoroutines(t)
		})
	}
}

// forEachCoreCountInBubble is forEachCoreCount on package synctest's clock. After a panic or a
// cancellation, a loop waits only briefly for its names, and load could use up that time on a real one.
func forEachCoreCountInBubble(t *testing.T, test func(t *testing.T)) {
	forEachCoreCount(t, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			test(t)
			checkNoGoroutines(t) // The bubble's end would wait for them.
		})
	})
}

func skipIfShort(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

// panicOf returns the value with which f panics, or nil.
func panicOf(f func()) (value any) {
	defer func() { value = recover() }()
	f()
	return nil
}
