package audit

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"
	"testing"
)

// layers lists the library's internal packages. Each may import only those before it.
var layers = []string{
	"internal/preempt", "internal/wipe", "internal/cpu", "internal/kernel", "internal/digest",
	"internal/batch", "internal/tree", "internal/fileengine",
}

// sharers lists the packages whose job is to share work between threads. Users choose to
// import them, so no other package may.
var sharers = []string{"pool", "register/pooled", "filehash", "verified", "internal/fileengine"}

// mayShare reports whether the package in dir may use locks, goroutines and shared memory.
func mayShare(dir string) bool {
	return slices.ContainsFunc(sharers, func(top string) bool {
		return dir == top || strings.HasPrefix(dir, top+"/")
	})
}

// mayUseOnce is the one other package that may use package sync, and only for sync.Once.
// With that lock, the readers of a Builder or a Tree agree on who hashes its new leaves.
const mayUseOnce = "merkle"

// importFault says why the package in dir may not import path, or returns "" if it may.
func importFault(lib library, dir, path string) string {
	target, inModule := folderOf(path)
	first, _, _ := strings.Cut(path, "/")
	switch {
	case path == "C":
		return "the library does not use cgo"
	case !inModule && strings.Contains(first, ".") && !strings.HasPrefix(path, "golang.org/x/sys/"):
		return "the library depends only on the standard library and x/sys"
	case dir == mayUseOnce && path == "sync":
		return ""
	case (first == "sync" || inModule && mayShare(target)) && !mayShare(dir):
		return "only " + strings.Join(sharers, ", ") + " may share memory between threads"
	case !inModule:
		return ""
	case lib.packages[target] == nil:
		return "that package is not part of the library"
	case !strings.HasPrefix(dir, "internal/"):
		return ""
	case !strings.HasPrefix(target, "internal/"):
		return "an internal package may not import a public one"
	case slices.Index(layers, target) > slices.Index(layers, dir):
		return "an internal package may import only the layers before it"
	}
	return ""
}

// structureFaults returns the forbidden imports in lib, and its uses of goroutines and
// locks outside the packages that may share.
func structureFaults(lib library) (faults []string) {
	for dir, files := range lib.packages {
		if strings.HasPrefix(dir, "internal/") && !slices.Contains(layers, dir) {
			faults = append(faults, dir+" needs a place in the list of layers")
			continue
		}
		for _, file := range files {
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.ImportSpec:
					if why := importFault(lib, dir, importPath(node)); why != "" {
						faults = append(faults, fmt.Sprintf("%v: imports %s, but %s", lib.fset.Position(node.Pos()), node.Path.Value, why))
					}
					if importPath(node) == "sync" && node.Name != nil {
						faults = append(faults, fmt.Sprintf("%v: renames sync, which hides its uses from this audit", lib.fset.Position(node.Pos())))
					}
				case *ast.SelectorExpr:
					if from, ok := node.X.(*ast.Ident); ok && from.Name == "sync" && dir == mayUseOnce && node.Sel.Name != "Once" {
						faults = append(faults, fmt.Sprintf("%v: uses sync.%s, but may use only sync.Once", lib.fset.Position(node.Pos()), node.Sel.Name))
					}
				case *ast.GoStmt, *ast.ChanType:
					if !mayShare(dir) {
						faults = append(faults, fmt.Sprintf("%v: uses goroutines or channels", lib.fset.Position(node.Pos())))
					}
				}
			}
		}
	}
	return faults
}

func TestImportsAndGoroutines(t *testing.T) {
	for _, fault := range structureFaults(parseLibrary(t)) {
		t.Error(fault)
	}
}

func TestStructureAuditFindsPlantedFaults(t *testing.T) {
	for _, c := range []struct {
		dir, source string
		faults      int
	}{
		{"sha1", `import "sync"`, 1},
		{"sha1", `import "sync/atomic"`, 1},
		{"sha1", `import "example.com/lib"`, 1},
		{"sha1", `import "C"`, 1},
		{"sha1", `func f() { go f() }`, 1},
		{"sha1", `var c chan int`, 1},
		{"sha1", `import "MODULE/pool"`, 1},
		{"sha1", `import "MODULE/filehash"`, 1},
		{"sha1", `import "MODULE/internal/fileengine"`, 1},
		{"sha1", `import "MODULE/internal/testing/hashtest"`, 1},
		{"internal/tree", `import "MODULE/sha256"`, 1},
		{"internal/digest", `import "MODULE/internal/batch"`, 1},
		{"internal/unlisted", ``, 1},
		{"pool", `import "example.com/lib"`, 1},
		{"sha1", `import "MODULE/verified"`, 1},
		{"register", `import "MODULE/pool"`, 1},
		{"register", `import "sync"`, 1},
		{"internal/tree", `import "sync"`, 1},
		{"merkle", `import "sync/atomic"`, 1},
		{"merkle", `import "sync"; type T struct{ sync.Pool }`, 1},
		{"merkle", `import s "sync"; type T struct{ s.Pool }`, 1},
		{"merkle", `func f() { go f() }`, 1},
		{"merkle", `import "sync"; type T struct{ sync.Once }`, 0},
		{"verified", `import "sync"; func f() { go f() }`, 0},
		{"register/pooled", `import "MODULE/pool"`, 0},
		{"internal/tree", `import "MODULE/internal/batch"`, 0},
		{"pool", `import "sync"; func f() { go f() }`, 0},
	} {
		sources := map[string]string{"sha256": "", "pool": "", "filehash": "", "verified": "", "internal/fileengine": "", "internal/batch": ""}
		sources[c.dir] = c.source
		if faults := structureFaults(parseExample(t, sources)); len(faults) != c.faults {
			t.Errorf("%q in %s has the faults %q, want %d", c.source, c.dir, faults, c.faults)
		}
	}
}
