package shatest

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// A Record holds the fields of one CAVP case, and the fields that came before it in its file.
type Record map[string]string

// Bytes returns the named field, decoded from hexadecimal.
func (r Record) Bytes(name string) []byte { return FromHex(r[name]) }

// Number returns the named field as an integer.
func (r Record) Number(name string) int {
	n, err := strconv.Atoi(r[name])
	if err != nil {
		panic(err)
	}
	return n
}

// ReadCAVP returns the cases in one of NIST's response files. The file must have count cases.
func ReadCAVP(t *testing.T, name string, count int) (cases []Record) {
	dir := os.Getenv("HASHCORE_VECTORS")
	if dir == "" {
		t.Skip("HASHCORE_VECTORS does not name a folder of NIST's CAVP files")
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	fields := Record{}
	for line := range strings.Lines(string(text)) {
		key, value, ok := strings.Cut(strings.Trim(line, "[]\r\n"), "=")
		if key = strings.TrimSpace(key); !ok || strings.HasPrefix(key, "#") {
			continue
		}
		fields[key] = strings.TrimSpace(value)
		if key == "MD" || key == "Mac" {
			cases = append(cases, maps.Clone(fields))
		}
	}
	if len(cases) != count {
		t.Fatalf("%s has %d cases, want %d", name, len(cases), count)
	}
	return cases
}
