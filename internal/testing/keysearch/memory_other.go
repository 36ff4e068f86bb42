//go:build !linux

package keysearch

import "errors"

func withMemoryCopy(func(addresses []uint64, memory []byte)) error { return errors.ErrUnsupported }

// ClearSignalStack is supported only on Linux, as the search is.
func ClearSignalStack() error { return errors.ErrUnsupported }

func saveRegisters() error { return errors.ErrUnsupported }
