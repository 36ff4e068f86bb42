//go:build goexperiment.runtimesecret && linux && (amd64 || arm64)

package pbkdf2_test

import (
	"crypto"
	"runtime"
	"runtime/secret"
	"slices"
	"testing"
	"unsafe"

	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

// preemptedDerivation returns a call that passes do a derivation that is long enough for the
// runtime to preempt it, and then collects garbage.
func preemptedDerivation(t *testing.T, do func(derive func())) keysearch.Call {
	run := func(s *keysearch.Secrets) {
		password := unsafe.String(&s.Key(0, 32)[0], 32)
		// The search sends a signal to the thread of each call, which would overwrite what an
		// earlier signal saved. So the derivation has another thread, until the test ends.
		waiting := make(chan struct{})
		go func() {
			runtime.LockOSThread()
			do(func() { pbkdf2.Key(sha256.New, password, nil, 400_000, 32) })
			for {
				select {
				case waiting <- struct{}{}:
				case <-t.Context().Done():
					return
				}
			}
		}()
		<-waiting
		runtime.GC()
		// By its second answer the thread has run, and handled any signal from the collection.
		<-waiting
		<-waiting
	}
	return keysearch.Call{Name: "a long derivation", Run: run, Values: func(s *keysearch.Secrets) []keysearch.Value {
		return keysearch.KeyValues(crypto.SHA256, "password", s.Key(0, 32), nil)
	}}
}

// A preemption signal saves the registers on the thread's signal stack. If it came during
// secret.Do, the next garbage collection overwrites them.
func TestSecretDoLeavesNoPasswordOnTheSignalStack(t *testing.T) {
	keysearch.NeedSearch(t)
	search := func(do func(func())) []string {
		calls := slices.Repeat([]keysearch.Call{preemptedDerivation(t, do)}, 10)
		return keysearch.Search(t, keysearch.GrownStack, calls...)
	}
	for _, found := range search(secret.Do) {
		t.Error(found)
	}
	unprotected := search(func(derive func()) { derive() })
	if len(unprotected) == 0 {
		t.Skip("even without secret.Do no signal saved a keyed state, so this run shows nothing")
	}
	t.Logf("without secret.Do, the search found %d values", len(unprotected))
}
