// Package compat has the tests of the two compatibility promises: a program that
// follows the docs keeps working, and what a release stored still opens.
//
// The stored states, lists and indexes in testdata were written by the first code for
// each format. Never edit them or generate them again. The same holds for
// enclave/testdata, whose test is in that package because it needs the package's model
// of the CPU.
//
// testdata/api/released.txt lists the API of the last release, commit 4a3d30f. A new
// exported name goes into testdata/api/added.txt, as the failing test prints it. A
// line leaves released.txt only together with an upgrade step in CHANGELOG.md.
package compat
