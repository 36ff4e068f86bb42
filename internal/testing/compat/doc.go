// Package compat has the tests of the two compatibility promises: a program that
// follows the docs keeps working, and what a release stored still opens.
//
// The stored states and lists in testdata were written by released code. Never edit
// them or generate them again. The same holds for enclave/testdata, whose test is in
// that package because it needs the package's model of the CPU.
//
// testdata/api/released.txt lists the API of the last release, commit 9653c06. A new
// exported name goes into testdata/api/added.txt, as the failing test prints it. A
// line leaves released.txt only together with an upgrade step in CHANGELOG.md.
package compat
