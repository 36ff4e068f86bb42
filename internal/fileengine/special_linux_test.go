//go:build !enclave

package fileengine

import (
	"bytes"
	"errors"
	"os"
	"syscall"
	"testing"
)

func TestFIFOIsReadOnlyAsAnyFileAndInItsTurn(t *testing.T) {
	path := t.TempDir() + "/fifo"
	if err := syscall.Mkfifo(path, 0o666); err != nil {
		t.Skip("this system has no FIFOs: ", err)
	}
	content := bytes.Repeat([]byte("0123456"), 30_000)
	var got Result
	New(Config{}).Run(t.Context(), func(yield func(Job) bool) {
		yield(Job{Name: path, Kind: RegularFile, Hashes: onlySHA256, Report: func(r Result) {
			if !errors.Is(r.Err, ErrNotRegular) {
				t.Errorf("a FIFO as RegularFile gave %+v", r)
			}
			// Opening without blocking fails only while the FIFO has no reader.
			if _, err := os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0); !errors.Is(err, syscall.ENXIO) {
				t.Errorf("the FIFO was opened before its turn: %v", err)
			}
			go os.WriteFile(path, content, 0)
		}})
		yield(Job{Name: path, Kind: AnyFile, Hashes: onlySHA256, Report: func(r Result) { got = r }})
	})
	if !equalSums(got.Sums, sumsOf(onlySHA256, content)) {
		t.Errorf("a FIFO as AnyFile gave %+v", got)
	}
}
