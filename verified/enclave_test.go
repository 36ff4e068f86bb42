//go:build enclave

package verified_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// Package testing runs an Example through a pipe, which an enclave does not have. So this
// test sends the output to a file, and compares it with the comment in the Example's source.
func TestExamplesRunInAnEnclave(t *testing.T) {
	stdout := os.Stdout
	defer func() { os.Stdout = stdout }()
	for source, example := range map[string]func(){
		"example_model_test.go": ExampleOpen, "example_zip_test.go": ExampleFile_zip, "example_manifest_test.go": ExampleNewFS,
	} {
		output, err := os.Create(filepath.Join(t.TempDir(), "output"))
		if err != nil {
			t.Fatal(err)
		}
		os.Stdout = output
		example()
		os.Stdout = stdout
		output.Close()

		_, comment, _ := strings.Cut(string(shatest.Must(os.ReadFile(source))), "// Output:")
		comment, _, _ = strings.Cut(comment, "\n}")
		want := strings.TrimSpace(strings.ReplaceAll(comment, "\n\t// ", "\n"))
		if got := strings.TrimSpace(string(shatest.Must(os.ReadFile(output.Name())))); got != want || want == "" {
			t.Errorf("%s printed\n%s\nwant\n%s", source, got, want)
		}
	}
}
