package audit

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/hashcore/hashcore"
)

const (
	module = "github.com/hashcore/hashcore"
	root   = "../../.."
)

// notLibrary lists the folders that no hash call runs in. Every other folder of the
// module is audited, so a new package needs no entry anywhere to be checked.
var notLibrary = []string{"asm", "bench", "cmd", "enclave", "internal/testing"}

// needSource skips the test where the source files cannot be read.
func needSource(t *testing.T) {
	if hashcore.Enclave {
		t.Skip("the test reads the source, which is not in the enclave")
	}
}

// A library holds the parsed files of each package, under all build tags and without
// the tests. A package is known by its folder within the module, such as "sha256" or ".".
type library struct {
	fset     *token.FileSet
	packages map[string][]*ast.File
}

// parseLibrary parses every package that a hash call can run in.
func parseLibrary(t *testing.T) library {
	needSource(t)
	lib := library{token.NewFileSet(), map[string][]*ast.File{}}
	err := filepath.WalkDir(root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == root {
			return err
		}
		inModule := strings.TrimPrefix(filepath.ToSlash(name), root+"/")
		if entry.IsDir() && (slices.Contains(notLibrary, inModule) || entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(lib.fset, name, nil, 0)
		lib.packages[path.Dir(inModule)] = append(lib.packages[path.Dir(inModule)], file)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if len(lib.packages["internal/kernel"]) == 0 {
		t.Fatal("the library's source was not found")
	}
	return lib
}

// parseExample returns a library with one file in each of the given packages.
func parseExample(t *testing.T, sources map[string]string) library {
	lib := library{token.NewFileSet(), map[string][]*ast.File{}}
	for dir, source := range sources {
		source = "package " + path.Base(dir) + "; " + strings.ReplaceAll(source, "MODULE", module)
		file, err := parser.ParseFile(lib.fset, dir, source, 0)
		if err != nil {
			t.Fatal(err)
		}
		lib.packages[dir] = []*ast.File{file}
	}
	return lib
}

func importPath(spec *ast.ImportSpec) string {
	path, _ := strconv.Unquote(spec.Path.Value)
	return path
}

// folderOf returns the folder of the package with an import path, if it is in this module.
func folderOf(importPath string) (dir string, inModule bool) {
	if importPath == module {
		return ".", true
	}
	return strings.CutPrefix(importPath, module+"/")
}
