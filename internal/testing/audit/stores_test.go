package audit

import (
	"go/ast"
	"testing"
)

// configurations between them build every file of the library.
var configurations = []configuration{
	{"amd64", nil},
	{"amd64", []string{"enclave", "race", "goexperiment.systemcrypto"}},
	{"amd64", []string{"purego", "wipecheck"}},
	{"arm64", nil},
	{"s390x", nil},
}

// Threads that store to the same cache line slow each other down, even if the value
// does not change. So outside the packages that may share, nothing may store to a
// package variable, and least of all to the dispatch table.
func TestNoStoreToPackageVariables(t *testing.T) {
	lib := parseLibrary(t)
	outside, audited, reported := outsideImporter(t, lib), map[*ast.File]bool{}, map[string]bool{}
	for _, c := range configurations {
		built := c.selectFiles(t, lib)
		for _, place := range sharedStores(built, typeCheck(t, built, c.arch, outside)) {
			if !reported[place] {
				t.Errorf("%s: stores to a package variable, or through a pointer to one", place)
			}
			reported[place] = true
		}
		for _, files := range built.packages {
			for _, file := range files {
				audited[file] = true
			}
		}
	}
	for dir, files := range lib.packages {
		for _, file := range files {
			if !audited[file] && !mayShare(dir) {
				t.Errorf("%v: no configuration builds this file, so it was not audited", lib.fset.Position(file.Pos()))
			}
		}
	}
}

func TestStoreAuditFindsPlantedFaults(t *testing.T) {
	const table = `
		type Choice struct{ Lanes int; First [4]byte }
		type Plan struct{ Families [3]Choice }
		var active Plan
		func Active() *Plan { return &active }
		func ChoiceFor(i int) (*Choice, bool) { return &active.Families[i], true }
		func (c *Choice) Widen() { c.Lanes++ }`
	const useTable = `import "MODULE/kernel"; `
	outside := outsideImporter(t, library{})
	for want, sources := range [][]string{
		0: {
			useTable + `func f() { p := *kernel.Active(); p.Families[0].Lanes = 1; p.Families[0].Widen() }`,
			useTable + `func f(p *kernel.Plan) { p.Families[0].Lanes = 1; p = nil }`,
			`var b [8]byte; func f(out []byte) { copy(out, b[:]) }`,
			`var b [8]byte; func f(msgs [][]byte) { msgs[0] = b[:]; msgs[1] = nil }`,
		},
		1: {
			`var n int; func f() { n++ }`,
			`var s struct{ a [1]int }; func f() { s.a[0] = 1 }`,
			`var b [8]byte; func f() { clear(b[:]) }`,
			`var n int; func f() *int { return &n }; func g() { *f() = 1 }`,
			`var m = map[int]int{}; func f() { alias := m; alias[0] = 1 }`,
			`var n int; func f() { for n = range 3 {} }`,
			`var b [8]byte; func f(msgs [][]byte) { msgs[0] = b[:]; for _, m := range msgs { m[0] = 1 } }`,
			`var b [8]byte; func f(parts ...[]byte) { parts[0][0] = 1 }; func g() { f(b[:]) }`,
			`import "os"; func f() { os.Args = nil }`,
			`import "encoding/binary"; var b [8]byte; func f() { binary.BigEndian.PutUint64(b[:], 1) }`,
			`import "unsafe"; var n int; func f() { *(*byte)(unsafe.Pointer(&n)) = 1 }`,
			useTable + `func f() { *kernel.Active() = *kernel.Active() }`,
			useTable + `func f() { kernel.Active().Families[0].Lanes = 1 }`,
			useTable + `func f() { c, _ := kernel.ChoiceFor(0); c.Lanes = c.Lanes }`,
			useTable + `func f() { c, _ := kernel.ChoiceFor(0); copy(c.First[1:], "a") }`,
			useTable + `func f() { kernel.Active().Families[0].Widen() }`,
			useTable + `func set(n *int) { *n = 1 }; func f() { set(&kernel.Active().Families[0].Lanes) }`,
			useTable + `type job struct{ *kernel.Plan }; func (j *job) run() { j.Families[0].Lanes = 1 }; var _ = job{kernel.Active()}`,
		},
	} {
		for _, source := range sources {
			lib := parseExample(t, map[string]string{"kernel": table, "batch": source})
			if found := sharedStores(lib, typeCheck(t, lib, "amd64", outside)); len(found) != want {
				t.Errorf("%q has the stores %q, want %d", source, found, want)
			}
		}
	}
}
