// Command chart draws the table that bench/peers printed, as it stands in a Markdown page.
//
//	go run ./bench/chart <docs/performance.md >docs/chart.svg
package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

func main() { harness.Must(os.Stdout.Write(draw(parse(string(harness.Must(io.ReadAll(os.Stdin))))))) }

// A row holds speeds as multiples of the standard library's.
type row struct {
	ours, peer float64
	peerName   string // the name of the fastest peer
}

// parse returns the rows of the tables in page that have a column for OpenSSL, by name.
// The peers' columns begin there, and hold our speed divided by theirs.
func parse(page string) map[string]row {
	rows, columns := map[string]row{}, []string(nil)
	for line := range strings.Lines(page) {
		cells := strings.Split(line, "|")
		if slices.Contains(cells, " OpenSSL ") {
			columns = cells
		} else if len(cells) != len(columns) {
			columns = nil
			continue
		}
		var r row
		fmt.Sscan(cells[slices.Index(columns, " best ratio ")], &r.ours)
		for i := slices.Index(columns, " OpenSSL "); i < len(cells); i++ {
			var ratio float64
			if fmt.Sscan(cells[i], &ratio); ratio > 0 && r.ours/ratio > r.peer {
				r.peer, r.peerName = r.ours/ratio, strings.TrimSpace(columns[i])
			}
		}
		rows[strings.TrimSpace(cells[1])] = r
	}
	return rows
}
