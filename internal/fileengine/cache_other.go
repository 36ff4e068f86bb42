//go:build !linux || enclave

package fileengine

// On other systems, and in an enclave, files are neither mapped nor read ahead.
type disk struct{}

func canMap() bool                                         { return false }
func mapRange(localFile, int64, int) []byte                { return nil }
func unmapRange([]byte)                                    {}
func (*disk) prefetch(localFile, int64, int64) (_, _ bool) { return false, false }
