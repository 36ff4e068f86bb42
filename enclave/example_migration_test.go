//go:build enclave

package enclave_test

import (
	"crypto"
	"errors"
	"fmt"
	"log"

	"github.com/hashcore/hashcore/enclave"
	"github.com/hashcore/hashcore/hmac"
)

// A ledger is what the host stores: a key's info, and records with their tags.
type ledger struct {
	info          []byte
	records, tags [][]byte
}

var errAltered = errors.New("a record was altered")

// newLedger authenticates records under a new key.
func newLedger(config enclave.Config, records [][]byte) (ledger, error) {
	key, info, err := enclave.NewKey(config)
	if err != nil {
		return ledger{}, err
	}
	defer key.Wipe()
	l := ledger{info: info, records: records}
	for _, record := range records {
		l.tags = append(l.tags, key.Append(nil, record))
	}
	return l, nil
}

// verify returns an error unless every record has its tag under key.
func (l ledger) verify(key *hmac.Key) error {
	if len(l.tags) != len(l.records) {
		return errAltered
	}
	for i, record := range l.records {
		if !key.Verify(l.tags[i], record) {
			return errAltered
		}
	}
	return nil
}

// load returns the records of l. The program calls it at every start. After a
// security update it fails with ErrOutdated, and the program tells its owner.
func load(config enclave.Config, l ledger) ([][]byte, error) {
	key, err := enclave.OpenKey(config, l.info)
	if err != nil {
		return nil, err
	}
	defer key.Wipe()
	if err := l.verify(key); err != nil {
		return nil, err
	}
	return l.records, nil
}

// migrate returns a ledger with the records of old under a new key. The program
// calls it only on the owner's authenticated request. If it ran whenever load
// failed, a host that knows the old key could have forged records accepted.
func migrate(config enclave.Config, old ledger) (ledger, error) {
	oldKey, err := enclave.OpenOutdatedKey(config, old.info)
	if err != nil {
		return ledger{}, err
	}
	defer oldKey.Wipe()
	if err := old.verify(oldKey); err != nil {
		return ledger{}, err
	}
	return newLedger(config, old.records)
}

// This example moves records to a new key after a security update.
func ExampleOpenOutdatedKey() {
	// InsecureSimulation is set only so that the example runs without SGX.
	config := enclave.Config{Hash: crypto.SHA256, Label: "ledger", Policy: enclave.Product, InsecureSimulation: true}
	stored, err := newLedger(config, [][]byte{[]byte("alice=100"), []byte("bob=20")})
	if err != nil {
		log.Fatal(err)
	}

	// Suppose that the enclave or the CPU is updated here, and that the owner
	// then asks for the migration. The host keeps the old ledger until it has
	// stored the whole of the new one.
	migrated, err := migrate(config, stored)
	if err != nil {
		log.Fatal(err)
	}

	records, err := load(config, migrated)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", records)
	// Output: [alice=100 bob=20]
}
