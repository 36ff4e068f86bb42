package digest

import (
	"crypto/sha256"
	"go/build"
	"hash"
	"hash/fnv"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestBuildTags(t *testing.T) {
	if os.Getenv("HASHCORE_TEST_EMULATED") != "" {
		t.Skip("the test reads the source, which an emulated machine may not have")
	}
	for tag, want := range map[string]string{
		"cgo":                            "validated_no.go",
		"enclave":                        "validated_no.go",
		"goexperiment.boringcrypto":      "validated_yes.go",
		"goexperiment.systemcrypto":      "validated_yes.go",
		"goexperiment.opensslcrypto":     "validated_yes.go",
		"goexperiment.cngcrypto":         "validated_yes.go",
		"goexperiment.darwincrypto":      "validated_yes.go",
		"requirefips":                    "validated_yes.go",
		"goexperiment.strictfipsruntime": "validated_yes.go",
		"strictfipsruntime":              "validated_yes.go",
	} {
		context := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc", BuildTags: []string{tag}}
		pkg, err := context.ImportDir(".", 0)
		if err != nil {
			t.Fatal(err)
		}
		got := slices.DeleteFunc(pkg.GoFiles, func(name string) bool { return !strings.HasPrefix(name, "validated_") })
		if !slices.Equal(got, []string{want}) {
			t.Errorf("the tag %s builds %v, want %s", tag, got, want)
		}
	}
}

func TestOtherModulesAreRecognized(t *testing.T) {
	type wrapped struct{ hash.Hash }
	others := []hash.Hash{fnv.New32(), wrapped{sha256.New()}, &wrapped{sha256.New()}}
	if h := sha256.New(); packageOf(h) == "crypto/internal/boring" {
		others = append(others, h)
	}
	for _, h := range others {
		if isGoImplementation(h) {
			t.Errorf("%T passes for Go's SHA-256", h)
		}
	}
}
