package main

import (
	"bytes"
	"encoding/xml"
	"os"
	"slices"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/bench/internal/rows"
)

func TestParse(t *testing.T) {
	table := parse(`## Some CPU
| work | hashcore | best ratio | median ratio | OpenSSL | other | idle |
|---|--:|--:|--:|--:|--:|--:|
| **Section** | | | | | | |
| job | 9 ns | 3.00 | 0.10 | 2.00 (0.10) | 1.50 (9.00) |  |
## No peers
| job | 1 | 2 | 3 | 4 | 5 | 6 |
`)
	if table["job"] != (row{3, 2, "other"}) {
		t.Errorf("got %v", table)
	}
}

func TestChartedRowsAreMeasured(t *testing.T) {
	all := rows.All()
	for _, names := range charted {
		if !slices.ContainsFunc(all, func(r rows.Row) bool { return r.Name == names[0] }) {
			t.Errorf("no row is named %q", names[0])
		}
	}
}

func TestChartShowsThePublishedTables(t *testing.T) {
	if hashcore.Enclave {
		t.Skip("it reads the docs, which are no part of an enclave")
	}
	read := func(name string) []byte {
		data, err := os.ReadFile("../../docs/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	table := parse(string(read("performance.md")))
	for _, names := range charted {
		if r := table[names[0]]; r.ours == 0 || r.peer == 0 {
			t.Errorf("the page has no figures for %s", names[0])
		}
	}
	if svg := draw(table); !bytes.Equal(svg, read("chart.svg")) || xml.Unmarshal(svg, new(struct{})) != nil {
		t.Error("chart.svg is out of date, or is not XML")
	}
}
