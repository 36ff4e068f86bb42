// Command peers prints the table of speed targets with a column for each of four
// other libraries, and can draw a chart of the same run. It needs cgo, and
// Debian's libssl-dev and libipsec-mb-dev.
//
//	go run -C bench/peers . -chart ../../docs/chart.svg
package main

import (
	"flag"
	"log"
	"os"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

var peers = []suite.Peer{
	{Name: "OpenSSL", Sides: openSSL},
	{Name: "ipsec-mb", Sides: ipsecMB},
	{Name: "sha256-simd", Sides: sha256SIMD},
	{Name: "gohashtree", Sides: hashTree},
}

func main() {
	path := flag.String("chart", "", "write an SVG chart to this `file`")
	results, err := suite.Run(peers)
	if err == nil && *path != "" {
		err = os.WriteFile(*path, chart(results, suite.Machine()), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}
