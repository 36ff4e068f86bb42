package hkdf_test

import (
	"fmt"
	"log"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/sha256"
)

func ExampleKey() {
	key, err := hkdf.Key(sha256.New, []byte("shared secret"), []byte("salt"), "client to server", 16)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", key)
	// Output: b27a13430ad78fd9608bbbd2797002f2
}
