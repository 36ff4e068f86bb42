package fileengine

import (
	"crypto/md5"
	stdsha256 "crypto/sha256"
	"testing"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

func TestStandardDigestsAreReplacedOnlyForLanes(t *testing.T) {
	hashtest.EachPlan(t, func(t *testing.T) {
		want := kernel.SHA256.Lanes() > 1 && !digest.StandardIsValidated()
		if got := digest.Of(forLanes(stdsha256.New())) != nil; got != want {
			t.Errorf("replaced: %v, want %v", got, want)
		}
		if other := md5.New(); forLanes(other) != other {
			t.Error("MD5 was replaced")
		}
	})
}

func TestValidatedDigestsAreKept(t *testing.T) {
	if !hashtest.InChild(t, "fips140=on") {
		return
	}
	if h := stdsha256.New(); forLanes(h) != h {
		t.Error("a digest of the validated module was replaced")
	}
}
