//go:build race

package contract

import (
	"crypto"
	"hash"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/sha256"
)

const raceDetector = true

// Each of these reads or writes the byte buf[40] in assembly only.
var racyCalls = map[string]func(buf []byte){
	"one-shot": func(buf []byte) { sha256.Sum256(buf) },
	"Write":    func(buf []byte) { sha256.New().Write(buf) },
	"Sum":      func(buf []byte) { sha256.New().Sum(buf[:32]) },
	"key":      func(buf []byte) { hmac.Append(nil, crypto.SHA256, buf[:64], nil) },
	"MAC in":   func(buf []byte) { hmac.Append(nil, crypto.SHA256, nil, buf) },
	"MAC out":  func(buf []byte) { hmac.Append(buf[:32], crypto.SHA256, nil, nil) },
	"lockstep in": func(buf []byte) {
		sha256.AppendBatch(nil, sha256.New(), slices.Repeat([][]byte{buf}, 8))
	},
	"lockstep out": func(buf []byte) { sha256.AppendBatch(buf[:0], sha256.New(), make([][]byte, 8)) },
	"lanes": func(buf []byte) {
		sha256.WriteBatch([]hash.Hash{sha256.New(), sha256.New(), sha256.New()}, [][]byte{buf, buf, buf})
	},
	"pairs in":  func(buf []byte) { sha256.SumPairs(make([]byte, len(buf)), buf) },
	"pairs out": func(buf []byte) { sha256.SumPairs(buf, make([]byte, len(buf))) },
}

func TestDetectorSeesIntoKernels(t *testing.T) {
	const chosen = "HASHCORE_TEST_RACE"
	if call, ok := racyCalls[os.Getenv(chosen)]; ok {
		buf, done := make([]byte, 1024), make(chan bool)
		go func() {
			buf[40]++
			close(done)
		}()
		call(buf)
		<-done
		return
	}
	if k := hashcore.Active().SHA256; k != hashcore.SHANI && k != hashcore.AVX2 {
		t.Skip("this process runs none of our assembly")
	}
	for name := range racyCalls {
		cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), chosen+"="+name, "GORACE=halt_on_error=1")
		if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "DATA RACE") {
			t.Errorf("%s: the race went unseen", name)
		}
	}
}
