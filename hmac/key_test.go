package hmac

import (
	"crypto"
	"testing"

	"github.com/hashcore/hashcore/internal/kernel"
)

// The rest is tested from outside, in internal/contract. No caller can see this.
func TestWipeClearsTheState(t *testing.T) {
	k, err := NewKey(crypto.SHA512, []byte("secret"))
	if err != nil {
		t.Fatal(err)
	}
	pads := &(*k.secret).key.Pads
	if *pads == (kernel.Pads{}) {
		t.Fatal("a live key has no state")
	}
	k.Wipe()
	if *pads != (kernel.Pads{}) {
		t.Errorf("a wiped key still holds %x", *pads)
	}
}
