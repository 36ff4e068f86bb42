package compat

import (
	"flag"
	"go/build"
	"go/importer"
	"go/token"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/hashcore/hashcore"

var checkout = flag.String("checkout", root, "test the API and the command in this `folder`, such as the release's")

// The exported API must be exactly what the two lists hold between them.
func TestExportedAPIMatchesTheLists(t *testing.T) {
	api := exportedAPI(t)
	var listed []string
	for _, file := range []string{"testdata/api/released.txt", "testdata/api/added.txt"} {
		for _, line := range readLines(t, file) {
			if !slices.Contains(api, line) {
				t.Errorf("in %s, but changed or no longer exported: %s", file, line)
			}
			listed = append(listed, line)
		}
	}
	for _, line := range api {
		if !slices.Contains(listed, line) {
			t.Errorf("exported, but not listed: %s", line)
		}
	}
}

func readLines(t *testing.T, name string) []string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(text)), "\n")
}

// exportedAPI describes the public packages. A line that holds only with the
// enclave tag, or only without it, says so at its end.
func exportedAPI(t *testing.T) []string {
	if !build.Default.CgoEnabled {
		t.Skip("package enclave needs cgo")
	}
	plain, enclave := apiWithTags(t, ""), apiWithTags(t, "enclave")
	var api []string
	for _, line := range plain {
		if !slices.Contains(enclave, line) {
			line += " // !enclave"
		}
		api = append(api, line)
	}
	for _, line := range enclave {
		if !slices.Contains(plain, line) {
			api = append(api, line+" // enclave")
		}
	}
	slices.Sort(api)
	return api
}

// apiWithTags describes every package that a user can import, as built with tags.
func apiWithTags(t *testing.T, tags string) (api []string) {
	var public []string
	for line := range strings.Lines(goTool(t, *checkout, "list", "-tags="+tags, "-f={{.Name}} {{.ImportPath}}", "./...")) {
		name, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		if name != "main" && !strings.Contains(path, "/internal/") && !strings.HasPrefix(path, module+"/bench") {
			public = append(public, path)
		}
	}
	exportData := strings.Split(goTool(t, *checkout, append([]string{"list", "-tags=" + tags, "-export", "-f={{.Export}}"}, public...)...), "\n")
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportData[slices.Index(public, path)])
	})
	for _, path := range public {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		api = append(api, describe(pkg)...)
	}
	return api
}
