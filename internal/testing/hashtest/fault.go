package hashtest

import (
	"regexp"
	"runtime/debug"
	"strconv"
	"strings"
)

// A Frame is one call in a stack trace: the function's name without its package, and its
// arguments as machine words. An assembly function keeps its arguments on the stack, so
// for such a function they are exact.
type Frame struct {
	Name string
	Args []uint64
}

var (
	kernelFrame = regexp.MustCompile(`(?m)/internal/kernel\.(\w+)\((.*)\)$`)
	word        = regexp.MustCompile(`0x[0-9a-f]+`)
)

// Fault runs call, which should touch the guarded part of an [Overrun]. It returns the
// functions of package kernel that were running at the fault, innermost first, or nil if
// there was no fault. All kernels give the same digests, so this is how a test sees
// which one ran.
func Fault(call func()) (frames []Frame) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		cause := recover()
		if _, fault := cause.(interface{ Addr() uintptr }); !fault && cause != nil {
			panic(cause)
		}
		_, below, _ := strings.Cut(string(debug.Stack()), "\npanic(")
		for _, m := range kernelFrame.FindAllStringSubmatch(below, -1) {
			f := Frame{Name: m[1]}
			for _, text := range word.FindAllString(m[2], -1) {
				n, _ := strconv.ParseUint(text, 0, 64)
				f.Args = append(f.Args, n)
			}
			frames = append(frames, f)
		}
	}()
	call()
	return nil
}
