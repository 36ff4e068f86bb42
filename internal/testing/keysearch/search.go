package keysearch

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/wipe"
)

// A Call is one use of the library with secret input.
type Call struct {
	Name string
	// Run makes the call with keys from its argument. It passes the clearing of
	// any secret result to [Secrets.Cleanup].
	Run func(*Secrets)
	// Values returns what must not be left in memory after Run.
	Values func(*Secrets) []Value
}

// A Stack says how large a goroutine's stack is when a call starts.
type Stack int

const (
	// GrownStack is large enough for any call.
	GrownStack Stack = iota
	// NewStack is a new goroutine's, which Go will move when the call needs more.
	NewStack
)

// NeedSearch skips the test where a search cannot run.
func NeedSearch(t *testing.T) {
	t.Helper()
	if _, err := os.Stat("/proc/self/mem"); err != nil || runtime.GOOS != "linux" {
		t.Skip("the search reads /proc/self/mem, which only Linux has, and not in an enclave")
	}
	if hashtest.RaceDetector {
		t.Skip("the race detector makes stack frames larger than the depth that is cleared")
	}
}

// Ready calls [NeedSearch], and reports whether the calling test should search in this
// process. If it should not, Ready has run the test in a child process that gets no
// preemption signals and shrinks no stack. During a call, a signal saves registers that still
// hold the key, and a stack that shrinks leaves a copy behind. Tests start no child process
// under the enclave tag, so there the caller must put the settings below in GODEBUG.
func Ready(t *testing.T) bool {
	t.Helper()
	NeedSearch(t)
	return hashtest.InChild(t, "asyncpreemptoff=1,gcshrinkstackoff=1")
}

// Check runs the calls on both kinds of stack, and fails the test for each value
// that one leaves behind.
func Check(t *testing.T, calls ...Call) {
	t.Helper()
	for _, found := range Search(t, GrownStack, calls...) {
		t.Error(found)
	}
	for _, found := range Search(t, NewStack, calls...) {
		t.Error("on a new stack,", found)
	}
}

// lastSeed counts the calls that have run, so that each has different keys.
var lastSeed uint64

// Search runs the calls, and returns a line for each value that one leaves in memory or
// in a register. Each call has a thread that waits until the search is over, and the
// garbage collector is off, so nothing overwrites what the calls have left.
func Search(t *testing.T, stack Stack, calls ...Call) (found []string) {
	t.Helper()
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))

	returned, searched := make(chan error), make(chan struct{})
	defer close(searched)
	secrets := make([]Secrets, len(calls))
	for i, call := range calls {
		lastSeed++
		secrets[i] = Secrets{seed: lastSeed}
		go func() {
			runtime.LockOSThread() // so that the call has a signal stack of its own
			defer runtime.UnlockOSThread()
			if stack == GrownStack {
				wipe.After(wipe.MaxDepth, func() {})
			}
			// The call runs below a gap, which the waiting can then use.
			belowGap(func() { call.Run(&secrets[i]) })
			returned <- saveRegisters()
			<-searched
		}()
		if err := <-returned; err != nil {
			t.Fatal(err)
		}
		for _, cleanup := range secrets[i].cleanups {
			cleanup()
		}
	}

	err := withMemoryCopy(func(addresses []uint64, memory []byte) {
		var values []Value
		for i, call := range calls {
			for _, v := range call.Values(&secrets[i]) {
				values = append(values, Value{call.Name + " left the " + v.Name, v.Bytes})
			}
		}
		found = find(values, addresses, memory)
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

// belowGap calls f from a stack frame of 1 KiB.
//
//go:noinline
func belowGap(f func()) {
	var frame [1 << 10]byte
	f()
	runtime.KeepAlive(&frame)
}

// A value counts as found where minWords of its 32-bit words lie within maxSpan
// bytes, in any order and either byte order. That finds a state whose words are
// spread across vector lanes, and it does not happen by chance.
const (
	minWords = 3
	maxSpan  = 512
)

// step returns the distance between the words of v that a search looks for. A key
// can lie at any address, but a value as long as a schedule is aligned.
func (v Value) step() int {
	if len(v.Bytes) > 160 {
		return 4
	}
	return 1
}

// find returns a line for each of the values that is in memory, whose pages came
// from the given addresses.
func find(values []Value, addresses []uint64, memory []byte) (found []string) {
	// A hash table of the wanted words, in which the top bits of a word choose a list.
	// Lists are linked by index, and index 0 ends them.
	type entry struct{ word, value, next uint32 }
	const shift = 14
	size := 1
	for _, v := range values {
		size += 2 * len(v.Bytes) / v.step()
	}
	lists, entries := make([]uint32, 1<<(32-shift)), make([]entry, 1, size)
	// The table holds overlapping words, which a later search could match by chance.
	defer clear(entries[:size])
	for i, v := range values {
		for offset := 0; offset+4 <= len(v.Bytes); offset += v.step() {
			word := binary.BigEndian.Uint32(v.Bytes[offset:])
			for _, word := range []uint32{word, bits.ReverseBytes32(word)} {
				entries = append(entries, entry{word, uint32(i), lists[word>>shift]})
				lists[word>>shift] = uint32(len(entries) - 1)
			}
		}
	}

	type sighting struct {
		offset int
		word   uint32
	}
	recent, reported := make([][]sighting, len(values)), make([]bool, len(values))
	pageSize := os.Getpagesize()
	for offset := 0; offset < len(memory); offset += 4 {
		word := binary.LittleEndian.Uint32(memory[offset:])
		if word == 0 {
			continue
		}
		for e := lists[word>>shift]; e != 0; e = entries[e].next {
			if entries[e].word != word {
				continue
			}
			i := entries[e].value
			recent[i] = slices.DeleteFunc(recent[i], func(s sighting) bool { return s.word == word || offset-s.offset > maxSpan })
			recent[i] = append(recent[i], sighting{offset, word})
			if len(recent[i]) >= minWords && !reported[i] {
				reported[i] = true
				found = append(found, fmt.Sprintf("%s at %#x", values[i].Name, addresses[offset/pageSize]+uint64(offset%pageSize)))
			}
		}
	}
	return found
}
