//go:build !enclave

package fileengine

import (
	"bytes"
	"errors"
	"io"
	"os"
	"syscall"
	"testing"
)

// leaveOneDescriptor takes all of the process's free descriptors but one, until the test ends.
func leaveOneDescriptor(t *testing.T) {
	var old syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &old)
	if err != nil || syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: min(old.Cur, 512), Max: old.Max}) != nil {
		t.Skip("the limit on open files cannot be changed")
	}
	t.Cleanup(func() { syscall.Setrlimit(syscall.RLIMIT_NOFILE, &old) })
	var last *os.File
	for f, err := os.Open(os.DevNull); err == nil; f, err = os.Open(os.DevNull) {
		t.Cleanup(func() { f.Close() })
		last = f
	}
	last.Close()
}

func TestListLeavesTheLastDescriptorForItsFiles(t *testing.T) {
	dir := t.TempDir()
	listPath, listContent := randomFile(t, dir, 200_000)
	path, content := randomFile(t, dir, 100)
	e := New(Config{})
	leaveOneDescriptor(t)
	list, err := e.Open(listPath)
	if err != nil {
		t.Fatal(err)
	}
	defer list.Close()

	var read bytes.Buffer
	reports := 0
	job := Job{Name: path, Kind: AnyFile, Hashes: onlySHA256, Report: func(r Result) {
		if reports++; !equalSums(r.Sums, sumsOf(onlySHA256, content)) {
			t.Errorf("got %+v", r)
		}
	}}
	e.Run(t.Context(), func(yield func(Job) bool) {
		for err == nil && yield(job) {
			_, err = io.CopyN(&read, list, 30_000)
		}
	})
	if reports != 7 || err != io.EOF || !bytes.Equal(read.Bytes(), listContent) {
		t.Errorf("%d reports, %d bytes of the list, and %v", reports, read.Len(), err)
	}
}

func TestReopenedListMustBeTheSameFile(t *testing.T) {
	dir := t.TempDir()
	path, _ := randomFile(t, dir, 10)
	other, _ := randomFile(t, dir, 20)
	e := New(Config{})
	leaveOneDescriptor(t)
	list, err := e.Open(path)
	if err := errors.Join(err, os.Rename(other, path)); err != nil {
		t.Fatal(err)
	}
	if _, err := io.ReadAll(list); err != errReplaced {
		t.Errorf("reading gave %v", err)
	}
}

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
