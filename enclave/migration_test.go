//go:build enclave

package enclave_test

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/hashcore/hashcore/enclave"
)

// TestMigration runs the functions of ExampleOpenOutdatedKey on the model of the
// CPU, starting from the info and tags that a release stored.
func TestMigration(t *testing.T) {
	for _, updates := range []struct {
		enclave uint16
		cpu     byte
	}{{1, 0}, {0, 1}, {1, 1}} {
		for _, k := range enclave.ReleasedKeys(t, "model") {
			config := k.Config
			t.Run(fmt.Sprintf("%+v/%v/policy %d", updates, config.Hash, config.Policy), func(t *testing.T) {
				stored := ledger{k.Info, [][]byte{k.Record}, [][]byte{k.Tag}}
				wantLoad := func(what string, l ledger, want error) {
					t.Helper()
					records, err := load(config, l)
					if !errors.Is(err, want) || err == nil && (len(records) != 1 || !bytes.Equal(records[0], k.Record)) {
						t.Fatalf("loading %s gave %q, %v; want error %v", what, records, err, want)
					}
				}

				enclave.UseUpdatedModel(t, 0, 0)
				wantLoad("the ledger before the update", stored, nil)

				enclave.UseUpdatedModel(t, updates.enclave, updates.cpu)
				if config.Policy == enclave.Unique && updates.enclave > 0 {
					// An updated enclave is another binary.
					wantLoad("another binary's ledger", stored, enclave.ErrWrongKey)
					if _, err := migrate(config, stored); !errors.Is(err, enclave.ErrWrongKey) {
						t.Fatalf("migrating another binary's ledger gave %v; want ErrWrongKey", err)
					}
					return
				}
				wantLoad("the ledger after the update", stored, enclave.ErrOutdated)

				altered := ledger{stored.info, [][]byte{[]byte("another record")}, stored.tags}
				if _, err := migrate(config, altered); err != errAltered {
					t.Fatalf("migrating an altered record gave %v; want %v", err, errAltered)
				}
				migrated, err := migrate(config, stored)
				if err != nil {
					t.Fatal(err)
				}
				wantLoad("the migrated ledger", migrated, nil)
				wantLoad("the old ledger after the migration", stored, enclave.ErrOutdated)
				wantLoad("old tags with the new info", ledger{migrated.info, stored.records, stored.tags}, errAltered)

				enclave.UseUpdatedModel(t, updates.enclave, updates.cpu+1)
				wantLoad("the migrated ledger after another update", migrated, enclave.ErrOutdated)
			})
		}
	}
}
