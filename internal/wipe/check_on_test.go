//go:build wipecheck

package wipe_test

import (
	"testing"

	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/internal/wipe"
)

func TestPlantedDepthIsFound(t *testing.T) {
	if !keysearch.Ready(t) {
		return
	}
	panics := func(depth int) (panicked bool) {
		defer func() { panicked = recover() != nil }()
		wipe.After(depth, func() { fillStack([]byte{1}, 16) })
		return false
	}
	if !panics(16 * 128) {
		t.Error("a depth that is too small went unnoticed")
	}
	if panics(16 * 256) {
		t.Error("a depth that is large enough was refused")
	}
}
