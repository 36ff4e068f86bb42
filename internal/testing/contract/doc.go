// Package contract has the tests of the promises that cover every package at once: what
// a call may allocate, how much stack it may use, that goroutines may share its inputs,
// that the race detector sees into the kernels, and that FIPS mode restricts nothing.
// The tests of a single package stand beside that package.
package contract
