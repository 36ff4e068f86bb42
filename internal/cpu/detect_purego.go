//go:build !gc || purego || (noasm && boringcrypto && (amd64 || arm64))

package cpu

// Detect returns a CPU without features, because this build has only the portable kernels.
func Detect() CPU { return CPU{} }
