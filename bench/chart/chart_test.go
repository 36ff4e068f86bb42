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
	tables := parse(`## Some CPU
| work | hashcore | best ratio | median ratio | OpenSSL | other | idle |
|---|--:|--:|--:|--:|--:|--:|
| **Section** | | | | | | |
| job | 9 ns | 3.00 | 0.10 | 2.00 (0.10) | 1.50 (9.00) |  |
## No peers
| job | 1 | 2 | 3 | 4 | 5 | 6 |
`)
	if len(tables) != 1 || tables[0].title != "Some CPU" || tables[0].rows["job"] != (row{3, 2, "other"}) {
		t.Errorf("got %v", tables)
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
	tables := parse(string(read("performance.md")))
	if len(tables) == 0 {
		t.Fatal("the page has no table")
	}
	for _, table := range tables {
		for _, names := range charted {
			if r := table.rows[names[0]]; r.ours == 0 || r.peer == 0 {
				t.Errorf("%s has no figures for %s", table.title, names[0])
			}
		}
	}
	if svg := draw(tables); !bytes.Equal(svg, read("chart.svg")) || xml.Unmarshal(svg, new(struct{})) != nil {
		t.Error("chart.svg is out of date, or is not XML")
	}
}
