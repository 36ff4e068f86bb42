//go:build enclave

package enclave_test

import (
	"crypto"
	"errors"
	"fmt"
	"log"

	"github.com/hashcore/hashcore/enclave"
)

func Example() {
	config := enclave.Config{
		Hash:   crypto.SHA256,
		Label:  "ledger",
		Policy: enclave.Product,
		// Only so that the example runs without SGX. Leave it out in production.
		InsecureSimulation: true,
	}
	key, info, err := enclave.NewKey(config)
	if err != nil {
		log.Fatal(err)
	}
	record := []byte("balance=100")
	tag := key.Append(nil, record)

	// The host stores info, record and tag, and hands them back after a restart.
	key, err = enclave.OpenKey(config, info)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("stored record:", key.Verify(tag, record))
	fmt.Println("altered record:", key.Verify(tag, []byte("balance=900")))

	info[len(info)-1] ^= 1
	_, err = enclave.OpenKey(config, info)
	fmt.Println("altered info refused:", errors.Is(err, enclave.ErrWrongKey))
	// Output:
	// stored record: true
	// altered record: false
	// altered info refused: true
}
