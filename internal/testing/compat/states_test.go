package compat

import (
	"bytes"
	"encoding"
	"fmt"
	"hash"
	"testing"

	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

var algorithms = map[string]func() hash.Hash{
	"sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384,
	"sha512": sha512.New, "sha512-224": sha512.New512_224, "sha512-256": sha512.New512_256,
}

// Each line of states.txt has an algorithm, a count, the marshalled state after that
// many bytes of the message, and the digest of the whole message.
func TestStoredStates(t *testing.T) {
	message := make([]byte, 1000)
	for i := range message {
		message[i] = byte(i % 251)
	}
	for _, line := range readLines(t, "testdata/states.txt") {
		var name string
		var count int
		var state, want []byte
		if _, err := fmt.Sscanf(line, "%s %d %x %x", &name, &count, &state, &want); err != nil {
			t.Fatal(err)
		}
		h := algorithms[name]()
		if err := h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state); err != nil {
			t.Fatalf("%s after %d bytes: %v", name, count, err)
		}
		if again, err := h.(encoding.BinaryMarshaler).MarshalBinary(); err != nil || !bytes.Equal(again, state) {
			t.Errorf("%s after %d bytes: marshals as %x, %v; want %x", name, count, again, err, state)
		}
		h.Write(message[count:])
		if got := h.Sum(nil); !bytes.Equal(got, want) {
			t.Errorf("%s after %d bytes: ends on %x, want %x", name, count, got, want)
		}
	}
}
