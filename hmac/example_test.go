package hmac_test

import (
	"crypto"
	"fmt"
	"log"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/sha256"
)

var secret = []byte("an example; use 32 random bytes")

func ExampleNew() {
	h := hmac.New(sha256.New, secret)
	h.Write([]byte("message"))
	fmt.Printf("%x\n", h.Sum(nil))
	// Output: ccfd06081198303d767b8b36f035d2c69799f8515ea4ea4b07ab8f4c534b9ab6
}

func ExampleAppend() {
	fmt.Printf("%x\n", hmac.Append(nil, crypto.SHA256, secret, []byte("message")))
	// Output: ccfd06081198303d767b8b36f035d2c69799f8515ea4ea4b07ab8f4c534b9ab6
}

func ExampleKey() {
	key, err := hmac.NewKey(crypto.SHA256, secret)
	if err != nil {
		log.Fatal(err)
	}
	defer key.Wipe()

	tag := key.Append(nil, []byte("user=ann"))
	fmt.Println(key.Verify(tag, []byte("user=ann")), key.Verify(tag, []byte("user=bob")))
	// Output: true false
}
