//go:build !linux || enclave

package fileengine

// On other systems, and in an enclave, files are neither mapped nor read ahead.

func canMap() bool                        { return false }
func (handle) mapRange(int64, int) []byte { return nil }
func unmapRange([]byte)                   {}
func (handle) willNeed(start, end int64)  {}
