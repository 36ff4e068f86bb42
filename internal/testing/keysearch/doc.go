// Package keysearch lets a test search its own process's memory for what keyed
// calls have left behind. Only tests import it, and it works only on Linux.
//
// A search must not find the test's own copies of a key. So the test first runs
// the calls, then copies all of the process's memory, and only after that works
// out the values to look for. Each call has keys of its own, which a [Secrets]
// can generate again from a seed.
package keysearch
