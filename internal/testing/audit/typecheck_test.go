package audit

import (
	"go/ast"
	"go/build"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// A configuration is an architecture and the build tags that are set.
type configuration struct {
	arch string
	tags []string
}

// selectFiles returns the files that are built under c, for the packages that may
// not share memory.
func (c configuration) selectFiles(t *testing.T, lib library) library {
	context := build.Default
	context.GOOS, context.GOARCH, context.BuildTags = "linux", c.arch, c.tags
	selected := library{lib.fset, map[string][]*ast.File{}}
	for dir, files := range lib.packages {
		for _, file := range files {
			built, err := context.MatchFile(filepath.Split(lib.fset.File(file.Pos()).Name()))
			if err != nil {
				t.Fatal(err)
			}
			if built && !mayShare(dir) {
				selected.packages[dir] = append(selected.packages[dir], file)
			}
		}
	}
	return selected
}

// outsideImporter returns an importer for all that the library imports from outside
// the module. It reads the compiler's export data.
func outsideImporter(t *testing.T, lib library) types.Importer {
	hashtest.NeedProcesses(t)
	list := exec.Command("go", "list", "-export", "-f={{.ImportPath}} {{.Export}}", "os", "encoding/binary")
	for dir, files := range lib.packages {
		for _, file := range files {
			for _, spec := range file.Imports {
				if _, inModule := folderOf(importPath(spec)); !inModule && !mayShare(dir) {
					list.Args = append(list.Args, importPath(spec))
				}
			}
		}
	}
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(out)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exportFiles[path] = file
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
}

// A typeChecker checks a library's packages from source, each one once. A variable
// or a function is then the same object in every package that uses it.
type typeChecker struct {
	lib     library
	arch    string
	outside types.Importer
	checked map[string]*types.Package
	info    *types.Info
}

// typeCheck returns the types of all expressions and names in lib.
func typeCheck(t *testing.T, lib library, arch string, outside types.Importer) *types.Info {
	c := &typeChecker{lib, arch, outside, map[string]*types.Package{}, &types.Info{
		Types:      map[ast.Expr]types.TypeAndValue{},
		Defs:       map[*ast.Ident]types.Object{},
		Uses:       map[*ast.Ident]types.Object{},
		Selections: map[*ast.SelectorExpr]*types.Selection{},
	}}
	for dir := range lib.packages {
		if _, err := c.Import(module + "/" + dir); err != nil {
			t.Fatal(err)
		}
	}
	return c.info
}

// Import implements [types.Importer].
func (c *typeChecker) Import(path string) (pkg *types.Package, err error) {
	dir, inModule := folderOf(path)
	if !inModule {
		return c.outside.Import(path)
	}
	if c.checked[dir] == nil {
		config := types.Config{Importer: c, Sizes: types.SizesFor("gc", c.arch), Error: func(e error) {
			// The export data is from a build without -race, so it lacks those functions.
			if err == nil && !strings.Contains(e.Error(), "undefined: runtime.Race") {
				err = e
			}
		}}
		c.checked[dir], _ = config.Check(path, c.lib.fset, c.lib.packages[dir], c.info)
	}
	return c.checked[dir], err
}
