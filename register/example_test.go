package register_test

import (
	"crypto"
	"fmt"

	_ "github.com/hashcore/hashcore/register"
)

func Example() {
	h := crypto.SHA256.New() // hashcore's
	h.Write([]byte("abc"))
	fmt.Printf("%x\n", h.Sum(nil))
	// Output: ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
}
