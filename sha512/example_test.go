package sha512_test

import (
	"fmt"
	"io"

	"github.com/hashcore/hashcore/sha512"
)

func Example() {
	h := sha512.New512_256()
	io.WriteString(h, "abc")
	fmt.Printf("%x\n", h.Sum(nil))
	// Output: 53048e2681941ef99b2e29b76b4c7dabe4c2d0c634fc6d46e0e2f13107e7af23
}
