// This plugin shows that the kernels work in a shared library. Built with the enclave
// tag, it checks every selected kernel against a known answer as it loads.
package main

import (
	"fmt"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/sha256"
)

// Report returns the line that the host prints.
func Report() string {
	return fmt.Sprintf("%v %.4x %v", hashcore.Enclave, sha256.Sum256([]byte("abc")), hashcore.Active().SHA256)
}

func main() {}
