//go:build !wipecheck

package wipe

// checksDepth reports whether [After] measures the stack: see check_on.go.
const checksDepth = false

func callAndCheckDepth(int, func()) {}
