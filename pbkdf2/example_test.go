package pbkdf2_test

import (
	"fmt"
	"log"

	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha256"
)

func ExampleKey() {
	salt := []byte("16 random bytes.")
	key, err := pbkdf2.Key(sha256.New, "correct horse", salt, 600_000, 16)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", key)
	// Output: 051ead28d82c5af078509de2de46075e
}
