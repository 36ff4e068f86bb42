//go:build enclave

package enclave

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// A ReleasedKey is what a release stored for one key: the info, and the tag of
// one record. It is exported for the migration test, which is outside the package.
type ReleasedKey struct {
	Config            Config
	Info, Record, Tag []byte
}

// ReleasedKeys returns the keys that a release made on the named platform, which
// is "simulation" or "model". Each line of the file has the platform, the hash,
// the policy, the label, the info and the tag of message.
func ReleasedKeys(t *testing.T, platformName string) []ReleasedKey {
	t.Helper()
	text, err := os.ReadFile("testdata/released.txt")
	if err != nil {
		t.Fatal(err)
	}
	var keys []ReleasedKey
	for line := range strings.Lines(string(text)) {
		var name string
		k := ReleasedKey{Record: message}
		c := &k.Config
		if _, err := fmt.Sscanf(line, "%s %d %d %q %x %x", &name, &c.Hash, &c.Policy, &c.Label, &k.Info, &k.Tag); err != nil {
			t.Fatal(err)
		}
		if name == platformName {
			c.InsecureSimulation = name == "simulation"
			keys = append(keys, k)
		}
	}
	if len(keys) == 0 {
		t.Fatalf("no released key is for the platform %q", platformName)
	}
	return keys
}

func TestReleasedInfoOpens(t *testing.T) {
	for name, cpu := range map[string]platform{"model": newModel(), "simulation": egoPlatform{}} {
		t.Run(name, func(t *testing.T) {
			if name == "simulation" && hasSealKey(t) {
				t.Skip("SGX hardware does not open the keys of a simulation")
			}
			for _, k := range ReleasedKeys(t, name) {
				for _, open := range openFunctions {
					if key, err := open(cpu, k.Config, k.Info); err != nil || !key.Verify(k.Tag, k.Record) {
						t.Errorf("info %x: the key or its tag is refused; error %v", k.Info, err)
					}
				}
			}
		})
	}
}
