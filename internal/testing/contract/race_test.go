//go:build race

package contract

import (
	"crypto"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// Each of these reads or writes the byte buf[40] in assembly only.
var racyCalls = map[string]func(buf []byte){
	"one-shot":    func(buf []byte) { sha256.Sum256(buf) },
	"Write":       func(buf []byte) { sha256.New().Write(buf) },
	"Sum":         func(buf []byte) { sha256.New().Sum(buf[:32]) },
	"key":         func(buf []byte) { hmac.Append(nil, crypto.SHA256, buf[:64], nil) },
	"MAC in":      func(buf []byte) { hmac.Append(nil, crypto.SHA256, nil, buf) },
	"MAC out":     func(buf []byte) { hmac.Append(buf[:32], crypto.SHA256, nil, nil) },
	"uniform in":  func(buf []byte) { sha256.AppendBatch(nil, sha256.New(), sixteenEndingWith(buf, 1024)) },
	"uniform out": func(buf []byte) { sha256.AppendBatch(buf[:0], sha256.New(), make([][]byte, 16)) },
	"lanes":       func(buf []byte) { sha512.AppendBatch(nil, sha512.New(), sixteenEndingWith(buf, 50_000)) },
	"WriteBatch":  func(buf []byte) { sha256.WriteBatch(shatest.SHA256.NewStreams(16), sixteenEndingWith(buf, 50_000)) },
	"parts": func(buf []byte) {
		sha1.AppendBatchParts(nil, sha1.New(), sixteenEndingWith(buf, 50_000), sixteenEndingWith(nil, 9))
	},
	"chunks in":  func(buf []byte) { sha256.AppendChunks(nil, sha256.New(), buf, 64) },
	"chunks out": func(buf []byte) { sha256.AppendChunks(buf[:0], sha256.New(), make([]byte, 1024), 64) },
	"keys in": func(buf []byte) {
		hmac.VerifyBatch(make([]bool, 16), slices.Repeat([]*hmac.Key{shatest.SHA256.NewKey(nil)}, 16), make([][]byte, 16), sixteenEndingWith(buf, 1024))
	},
	"salt":        func(buf []byte) { pbkdf2.KeyBatch(sha256.New, []string{""}, [][]byte{buf}, 1, 1) },
	"a few pairs": func(buf []byte) { sha256.SumPairs(make([]byte, len(buf)), buf[:15*64]) },
	"pairs in":    func(buf []byte) { sha256.SumPairs(make([]byte, len(buf)), buf) },
	"pairs out":   func(buf []byte) { sha256.SumPairs(buf, make([]byte, len(buf))) },
}

// sixteenEndingWith returns fifteen messages of the given length, followed by buf.
func sixteenEndingWith(buf []byte, length int) [][]byte {
	return append(slices.Repeat([][]byte{make([]byte, length)}, 15), buf)
}

func TestDetectorSeesIntoKernels(t *testing.T) {
	const chosen = "HASHCORE_TEST_RACE"
	hashtest.NeedProcesses(t)
	hashtest.EachPlan(t, func(t *testing.T) {
		if call, ok := racyCalls[os.Getenv(chosen)]; ok {
			// The detector may miss two accesses at the same moment, so the call waits for
			// the write. The signal lies in mapped memory, which the detector does not
			// watch, so waiting for it does not count as synchronization.
			buf, signal := make([]byte, 1024), hashtest.NewGuardedBuffer(t, 1)
			go func() {
				buf[40]++
				signal[0] = 1
			}()
			for signal[0] == 0 {
				runtime.Gosched()
			}
			call(buf)
			return
		}
		if !hashtest.Assembly(shatest.SHA256.Plan().Bulk) {
			t.Skip("this plan runs none of our assembly")
		}
		for name := range racyCalls {
			cmd := exec.Command(os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$")
			cmd.Env = append(os.Environ(), chosen+"="+name, "GORACE=halt_on_error=1")
			if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "DATA RACE") {
				t.Errorf("%s: the race went unseen", name)
			}
		}
	})
}
