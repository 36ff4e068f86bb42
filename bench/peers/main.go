// Command peers is bench/table with a column for each of five other libraries, and takes
// the same flags. It needs cgo, and Debian's libssl-dev and libipsec-mb-dev.
//
//	go run -C bench/peers .
package main

import (
	"io"
	"os"
	"strings"

	godigest "github.com/opencontainers/go-digest"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/bench/internal/rows"
)

var peers = []harness.Peer{
	{Name: "OpenSSL", Sides: openSSL},
	{Name: "ipsec-mb", Sides: ipsecMB},
	{Name: "sha256-simd", Sides: sha256SIMD},
	{Name: "gohashtree", Sides: hashTree},
	{Name: "transparency-dev/merkle", Sides: transparencyDev},
}

// noSHA reports whether this process measures a row without SHA-NI.
var noSHA = strings.Contains(os.Getenv("GODEBUG"), "cpu.sha=off")

// goDigest measures the library on which the container tools build, with no change but an import.
var goDigest = harness.Row{Name: "pool/go-digest's `FromReader` under `register/pooled`", Against: "go-digest alone", Env: rows.UnderRegisterPooled,
	Cases: func(*harness.Setup) []harness.Case {
		return rows.OnStreams(func(r io.Reader) []byte { return []byte(harness.Must(godigest.FromReader(r))) })
	}}

func main() { harness.Main(append(rows.All(), goDigest), rows.InREADME, peers) }
