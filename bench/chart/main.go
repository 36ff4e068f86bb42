// Command chart draws the tables that bench/peers printed, as they stand in a
// Markdown page, with a panel for each CPU.
//
//	go run ./bench/chart <docs/performance.md >docs/chart.svg
package main

import (
	"io"
	"log"
	"os"
	"strconv"
	"strings"
)

func main() {
	page, err := io.ReadAll(os.Stdin)
	if err == nil {
		_, err = os.Stdout.Write(draw(parse(string(page))))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A table holds the results on one CPU.
type table struct {
	title string
	rows  map[string]row
}

// A row holds speeds as multiples of the standard library's.
type row struct {
	ours, peer float64
	peerName   string // the name of the fastest peer
}

// parse returns each table in page that has a column for OpenSSL. A table's title is the
// heading above it.
func parse(page string) (tables []table) {
	var title string
	var columns []string
	for line := range strings.Lines(page) {
		cells := strings.Split(strings.TrimPrefix(line, "|"), "|")
		cells = cells[:len(cells)-1] // Drop the newline after the last bar.
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		switch {
		case strings.HasPrefix(line, "#"):
			title, columns = strings.Trim(line, "# \r\n"), nil
		case strings.Contains(line, "| OpenSSL |"):
			columns, tables = cells, append(tables, table{title, map[string]row{}})
		case columns != nil && len(cells) == len(columns):
			tables[len(tables)-1].rows[cells[0]] = parseRow(columns, cells)
		}
	}
	return tables
}

// parseRow reads one row. The peers' columns follow the median ratio, and hold our speed
// divided by theirs.
func parseRow(columns, cells []string) (r row) {
	peers := false
	for i, column := range columns {
		number, _, _ := strings.Cut(cells[i], " ")
		ratio, err := strconv.ParseFloat(number, 64)
		switch {
		case err != nil:
		case column == "best ratio":
			r.ours = ratio
		case peers && r.ours/ratio > r.peer:
			r.peer, r.peerName = r.ours/ratio, column
		}
		peers = peers || column == "median ratio"
	}
	return r
}
