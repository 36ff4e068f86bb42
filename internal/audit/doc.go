// Package audit has tests that read the library instead of running it, for the
// faults that show only on another CPU, under load, or in another build mode.
package audit
