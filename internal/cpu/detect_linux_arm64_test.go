//go:build gc && !purego && !noasm

package cpu_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// hwcaps has each feature's name in GODEBUG, and its bit in Linux's AT_HWCAP.
var hwcaps = []struct {
	name    string
	bit     uint
	feature cpu.Features
}{{"sha1", 5, cpu.ARMSHA1}, {"sha2", 6, cpu.ARMSHA256}, {"sha512", 21, cpu.ARMSHA512}}

// The other suites run every kernel that Detect allows. This test makes sure that
// it allows all that could run, and no more, by asking Linux.
func TestDetectIsWhatLinuxSays(t *testing.T) {
	const atHWCAP = 16
	auxv, err := unix.Auxv()
	if err != nil {
		t.Fatal(err)
	}
	hwcap := auxv[slices.IndexFunc(auxv, func(entry [2]uintptr) bool { return entry[0] == atHWCAP })][1]
	off := func(name string) bool {
		return slices.Contains(strings.Split(os.Getenv("GODEBUG"), ","), "cpu."+name+"=off")
	}
	var want cpu.CPU
	for _, c := range hwcaps {
		if hwcap>>c.bit&1 != 0 && !off(c.name) && !off("asimd") && !off("all") {
			want.Features |= c.feature
		}
	}
	if got := cpu.Detect(); got != want {
		t.Errorf("got %v with %b, want %v with %b", got, got.Features, want, want.Features)
	}
}

func TestGODEBUGSwitches(t *testing.T) {
	for _, name := range []string{"all", "asimd", "sha1", "sha2", "sha512"} {
		t.Run(name, func(t *testing.T) {
			hashtest.Rerun(t, "TestDetectIsWhatLinuxSays", "GODEBUG=cpu."+name+"=off")
		})
	}
}
