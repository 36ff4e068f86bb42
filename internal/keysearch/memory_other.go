//go:build !linux

package keysearch

import "errors"

func withMemoryCopy(func(addresses []uint64, memory []byte)) error { return errors.ErrUnsupported }
