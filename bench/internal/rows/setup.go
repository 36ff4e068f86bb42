package rows

import (
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

// longSlice is long enough that the side that makes garbage pays for its collection.
const longSlice = 20 * time.Millisecond

// goTool returns what the go command prints for args, without the last newline.
func goTool(args ...string) string {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return strings.TrimSpace(string(harness.Must(cmd.Output())))
}

func goSourceTree(*Setup) string { return filepath.Join(goTool("env", "GOROOT"), "src") }

// randomFile writes size random bytes to the file in dir that is named after number, and
// returns its path. It waits for the disk, which would otherwise be busy during the measurement.
func randomFile(dir string, number int, size int64) string {
	f := harness.Must(os.Create(filepath.Join(dir, fmt.Sprintf("file-%07d", number))))
	harness.Must(io.CopyN(f, rand.NewChaCha8([32]byte{byte(number), byte(number >> 8)}), size))
	if size > 0 {
		harness.Check(f.Sync())
	}
	harness.Check(f.Close())
	return f.Name()
}

// randomFiles writes count files of size random bytes to a new folder, and returns their paths.
func randomFiles(s *Setup, count int, size int64) (paths []string) {
	dir := s.TempDir()
	for i := range count {
		paths = append(paths, randomFile(dir, i, size))
	}
	return paths
}

// listFiles returns the paths of the regular files under root, and their total size.
func listFiles(root string) (paths []string, size int64) {
	harness.Check(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			paths, size = append(paths, filepath.Join(root, name)), size+harness.Must(entry.Info()).Size()
		}
		return err
	}))
	return paths, size
}

// keepBusy starts count goroutines that call work again and again until the row ends.
func keepBusy(s *Setup, count int, work func()) {
	var stop atomic.Bool
	var running sync.WaitGroup
	s.Cleanup(func() {
		stop.Store(true)
		running.Wait()
	})
	for range count {
		running.Go(func() {
			for !stop.Load() {
				work()
			}
		})
	}
}

// onGoroutines returns a Side that calls work with each number below count, all at
// once. Its result is theirs, joined.
func onGoroutines(count int, work func(i int) []byte) Side {
	return harness.Appending(func(dst []byte) []byte {
		results := make([][]byte, count)
		var running sync.WaitGroup
		for i := range count {
			running.Go(func() { results[i] = work(i) })
		}
		running.Wait()
		return append(dst, slices.Concat(results...)...)
	})
}
