// Package audit has tests that read the library's source instead of running it.
// They look for the faults that show only on another CPU, under load, or in another
// build mode: an instruction that the CPU may lack, a store to memory that threads
// share, and an import that goes against the layers.
package audit
