//go:build !gc || purego || (amd64 && noasm && !hashcore_stdlib)

package kernel

// In these builds the table only ever says Portable.
func compress(a Algorithm, out []byte, in *State, msg []byte, before uint64) {
	compressInGo(a, out, in, msg, before)
}
