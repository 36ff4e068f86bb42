//go:build !race

package outside

import (
	"encoding"
	"hash"
	"runtime"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

func TestLocalHashesStayOnTheStack(t *testing.T) {
	if strings.HasPrefix(runtime.Version(), "go1.25") {
		t.Skip("Go 1.25 sends whatever goes through a type assertion to the heap")
	}
	// The compiler must see each constructor, so these cannot share a function.
	calls := map[string]func(){
		"sha1": func() {
			h := sha1.New()
			state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
			state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
			h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
			h.(hash.Cloner).Clone()
		},
		"sha256": func() {
			h := sha256.New()
			state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
			state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
			h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
			h.(hash.Cloner).Clone()
		},
		"sha512": func() {
			h := sha512.New()
			state, _ := h.(encoding.BinaryMarshaler).MarshalBinary()
			state, _ = h.(encoding.BinaryAppender).AppendBinary(state[:0])
			h.(encoding.BinaryUnmarshaler).UnmarshalBinary(state)
			h.(hash.Cloner).Clone()
		},
	}
	for name, call := range calls {
		t.Run(name, func(t *testing.T) {
			if hashcore.Active().SHA256 == hashcore.Stdlib {
				t.Skip("here the constructor returns the standard digest itself")
			}
			if got := testing.AllocsPerRun(100, call); got != 0 {
				t.Errorf("%v allocations, want none", got)
			}
		})
	}
}
