package hmac

import (
	"crypto"
	"testing"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
)

// No caller can see the state, so this one test is inside the package.
func TestWipeClearsTheState(t *testing.T) {
	k, err := NewKey(crypto.SHA512, []byte("secret"))
	if err != nil {
		t.Fatal(err)
	}
	state, blank := *k.prepared, digest.Key{Alg: kernel.SHA512, Wiped: true}
	if state.Pads == blank.Pads {
		t.Fatal("a live key has no state")
	}
	k.Wipe()
	if *state != blank {
		t.Errorf("a wiped key still holds %v", *state)
	}
}
