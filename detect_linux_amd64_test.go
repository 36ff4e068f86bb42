//go:build gc && !purego && !noasm && !hashcore_stdlib

package hashcore_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/internal/hashtest"
)

// The other suites try each kernel at or below the active one. This test makes
// sure that the active one is the best that could run, by asking Linux.
func TestActiveIsWhatLinuxSays(t *testing.T) {
	hashtest.NeedProcesses(t)
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		t.Fatal(err)
	}
	if os.Getenv("CI") != "" && strings.Contains(os.Getenv("GODEBUG"), "cpu.") && os.Getenv("HASHCORE_TEST_CHILD") == "" {
		t.Fatal("GODEBUG hides kernels from CI")
	}
	flags, godebug := strings.Fields(string(info)), strings.Split(os.Getenv("GODEBUG"), ",")
	has := func(features ...string) bool {
		return !slices.Contains(godebug, "cpu.all=off") && !slices.ContainsFunc(features, func(f string) bool {
			name := strings.NewReplacer("_ni", "", "_", "").Replace(f)
			return !slices.Contains(flags, f) || slices.Contains(godebug, "cpu."+name+"=off")
		})
	}
	narrow, wide := hashcore.Portable, hashcore.Portable
	if has("avx", "avx2", "bmi1", "bmi2") {
		narrow, wide = hashcore.AVX2, hashcore.AVX2
	}
	if has("sha_ni", "ssse3", "sse4_1") {
		narrow = hashcore.SHANI
	}
	want := hashcore.Table{SHA1: narrow, SHA256: narrow, SHA512: wide, SHA1Batch: narrow, SHA256Batch: narrow, SHA512Batch: wide}
	if got := hashcore.Active(); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestGODEBUGSwitches(t *testing.T) {
	for _, feature := range []string{"sha", "avx2", "avx", "bmi1", "bmi2", "sse41", "all"} {
		t.Run(feature, func(t *testing.T) {
			hashtest.Rerun(t, "TestActiveIsWhatLinuxSays", "GODEBUG=cpu."+feature+"=off", "HASHCORE_TEST_CHILD=1")
		})
	}
}
