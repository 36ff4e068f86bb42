package hashcore_test

import (
	"fmt"

	"github.com/hashcore/hashcore"
)

// What this prints depends on the CPU.
func ExampleActive() {
	fmt.Println("SHA-256 runs on", hashcore.Active().SHA256)
}

func ExampleKernel_String() {
	fmt.Println(hashcore.SHANI)
	// Output: sha-ni
}
