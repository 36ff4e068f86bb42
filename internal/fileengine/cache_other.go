//go:build !linux || enclave

package fileengine

import "sync"

// On other systems, and in an enclave, files are neither mapped nor read ahead.

func canMap() bool                                       { return false }
func mapRange(localFile, int64, int) []byte              { return nil }
func unmapRange([]byte)                                  {}
func prefetch(*sync.Mutex, localFile, int64, int64) bool { return false }
