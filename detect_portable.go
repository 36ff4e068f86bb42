//go:build !gc || purego || (amd64 && noasm && !hashcore_stdlib)

package hashcore

func detect() features { return features{} }
