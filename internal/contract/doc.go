// Package contract is the test suite of the public hash packages. It uses them
// as any program would, compares them with the standard library, and runs
// itself again on each kernel that the CPU has.
package contract
