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

	"github.com/hashcore/hashcore/internal/hashtest"
)

// A Call is one use of the library with secret input.
type Call struct {
	Name string
	// Run makes the call with keys from its argument. It then clears those keys
	// and whatever else the call returned to it, as a careful program would.
	Run func(Secrets)
	// Values returns what must not be left in memory after Run.
	Values func(Secrets) []Value
}

// A Stack says how large a goroutine's stack is when a call starts.
type Stack int

const (
	// GrownStack is large enough for any call.
	GrownStack Stack = iota
	// NewStack is a new goroutine's, which Go will move when the call needs more.
	NewStack
)

// Ready reports whether the calling test should search in this process. If it
// should not, Ready has run the test in a child process that gets no preemption
// signals, since a signal saves the registers, which the library does not clear.
// Ready skips the test where a search cannot run.
func Ready(t *testing.T) bool {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the search reads /proc/self/mem, which only Linux has")
	}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes stack frames larger than the depth that is cleared")
	}
	return hashtest.InChild(t, "asyncpreemptoff=1")
}

// Check runs the calls, and fails the test for each value that one leaves behind.
func Check(t *testing.T, stack Stack, calls ...Call) {
	t.Helper()
	for _, found := range Search(t, stack, calls...) {
		t.Error(found)
	}
}

// lastSeed counts the calls that have run, so that each has different keys.
var lastSeed uint64

// Search runs the calls, and returns a line for each value that one leaves behind.
// Each call has a goroutine that waits until the search is over, and the garbage
// collector is off, so nothing overwrites what the calls have left.
func Search(t *testing.T, stack Stack, calls ...Call) (found []string) {
	t.Helper()
	runtime.GC()
	defer debug.SetGCPercent(debug.SetGCPercent(-1))

	returned, searched := make(chan struct{}), make(chan struct{})
	defer close(searched)
	secrets := make([]Secrets, len(calls))
	for i, call := range calls {
		lastSeed++
		secrets[i] = Secrets{lastSeed}
		go func() {
			if stack == GrownStack {
				useStack[[96 << 10]byte](func() {})
			}
			// The call runs below a gap, which the waiting can then use.
			useStack[[1 << 10]byte](func() { call.Run(secrets[i]) })
			returned <- struct{}{}
			<-searched
		}()
		<-returned
	}

	err := withMemoryCopy(func(addresses []uint64, memory []byte) {
		var values []Value
		for i, call := range calls {
			for _, v := range call.Values(secrets[i]) {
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

// useStack calls f from a stack frame that holds a Frame.
//
//go:noinline
func useStack[Frame [1 << 10]byte | [96 << 10]byte](f func()) {
	var frame Frame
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

// find returns a line for each of the values that is in memory, whose pages came
// from the given addresses.
func find(values []Value, addresses []uint64, memory []byte) (found []string) {
	valuesWith := map[uint32][]int{} // the indexes of the values that contain a word
	mayBeWanted := make([]bool, 1<<20)
	for i, v := range values {
		// A key can lie at any address, but a schedule is aligned.
		step := 1
		if len(v.Bytes) > 160 {
			step = 4
		}
		for offset := 0; offset+4 <= len(v.Bytes); offset += step {
			word := binary.BigEndian.Uint32(v.Bytes[offset:])
			for _, word := range []uint32{word, bits.ReverseBytes32(word)} {
				valuesWith[word] = append(valuesWith[word], i)
				mayBeWanted[word>>12] = true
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
		if word == 0 || !mayBeWanted[word>>12] {
			continue
		}
		for _, i := range valuesWith[word] {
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
