//go:build enclave

package hashcore

// Enclave reports whether the program was built with the enclave tag.
const Enclave bool = true
