//go:build gc && !purego && !noasm

package cpu_test

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/cpu"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// linuxNames has each feature's name in /proc/cpuinfo.
var linuxNames = map[string]cpu.Features{
	"ssse3": cpu.SSSE3, "sse4_1": cpu.SSE41, "sha_ni": cpu.SHA, "avx": cpu.AVX, "avx2": cpu.AVX2, "bmi1": cpu.BMI1, "bmi2": cpu.BMI2,
	"avx512f": cpu.AVX512F, "avx512vl": cpu.AVX512VL, "avx512bw": cpu.AVX512BW, "avx512dq": cpu.AVX512DQ,
}

// godebugName returns the name in GODEBUG of the feature that Linux calls linux.
func godebugName(linux string) string { return strings.NewReplacer("_ni", "", "_", "").Replace(linux) }

// The other tests run every kernel that Detect allows. This test compares Detect with
// Linux, to make sure that it allows every kernel that could run.
func TestDetectIsWhatLinuxSays(t *testing.T) {
	hashtest.NeedProcesses(t)
	info, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		t.Fatal(err)
	}
	if os.Getenv("CI") != "" && strings.Contains(os.Getenv("GODEBUG"), "cpu.") && os.Getenv("HASHCORE_TEST_CHILD") == "" {
		t.Fatal("GODEBUG hides kernels from CI")
	}
	fields := map[string]string{}
	for line := range strings.Lines(string(info)) {
		key, value, _ := strings.Cut(line, ":")
		fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	want := cpu.CPU{Vendor: map[string]cpu.Vendor{"AuthenticAMD": cpu.AMD, "GenuineIntel": cpu.Intel, "HygonGenuine": cpu.Hygon}[fields["vendor_id"]]}
	want.Family, _ = strconv.Atoi(fields["cpu family"])
	want.Model, _ = strconv.Atoi(fields["model"])
	godebug := strings.Split(os.Getenv("GODEBUG"), ",")
	for _, name := range strings.Fields(fields["flags"]) {
		if !slices.Contains(godebug, "cpu.all=off") && !slices.Contains(godebug, "cpu."+godebugName(name)+"=off") {
			want.Features |= linuxNames[name]
		}
	}
	if got := cpu.Detect(); got != want {
		t.Errorf("got %v with %b, want %v with %b", got, got.Features, want, want.Features)
	}
}

func TestGODEBUGSwitches(t *testing.T) {
	names := []string{"all"}
	for name := range linuxNames {
		names = append(names, godebugName(name))
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			hashtest.Rerun(t, "TestDetectIsWhatLinuxSays", "GODEBUG=cpu."+name+"=off", "HASHCORE_TEST_CHILD=1")
		})
	}
}
