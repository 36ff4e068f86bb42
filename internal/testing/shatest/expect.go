package shatest

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

// WantEqual stops the test unless got equals want. The message shows what and numbers,
// which should tell the reader which case failed.
func WantEqual(t *testing.T, what string, got, want []byte, numbers ...int) {
	if !bytes.Equal(got, want) {
		t.Helper()
		at := 0
		for at < min(len(got), len(want)) && got[at] == want[at] {
			at++
		}
		t.Fatalf("%s %v: got %d bytes, want %d; from byte %d,\ngot  %.64x\nwant %.64x", what, numbers, len(got), len(want), at, got[at:], want[at:])
	}
}

// WantPanic fails the test unless f panics with a message that contains text.
func WantPanic(t *testing.T, text string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if msg := fmt.Sprint(recover()); !strings.Contains(msg, text) {
			t.Errorf("recovered %q, want a panic that contains %q", msg, text)
		}
	}()
	f()
}

// Must returns result, or panics if err is not nil.
func Must(result []byte, err error) []byte {
	if err != nil {
		panic(err)
	}
	return result
}
