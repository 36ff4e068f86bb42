// Built with the enclave tag, this plugin runs every selected kernel against
// its known answer or its twin as it loads.
package main

import (
	"fmt"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/sha256"
)

// Report is what the host prints.
func Report() string {
	return fmt.Sprintf("%v %.4x %v", hashcore.Enclave, sha256.Sum256([]byte("abc")), hashcore.Active().SHA256)
}

func main() {}
