//go:build enclave

package main

import (
	"encoding/binary"
	"fmt"
	"io"

	ego "github.com/edgelesssys/ego/enclave"
)

// printIdentity prints what the CPU reports about the running enclave, or why
// there is no report.
func printIdentity(w io.Writer) {
	report, err := ego.GetSelfReport()
	if err != nil {
		reason := err.Error()
		// EGo has no error values, only Open Enclave's result names.
		if reason == "OE_UNSUPPORTED" {
			reason = "no SGX report in simulation or outside an enclave"
		}
		fmt.Fprintf(w, "identity: unavailable (%s)\n", reason)
		return
	}
	fmt.Fprintf(w, "unique id: %x\n", report.UniqueID)
	fmt.Fprintf(w, "signer id: %x\n", report.SignerID)
	// Open Enclave pads SGX's 16-bit product ID to 16 bytes.
	fmt.Fprintf(w, "product id: %d\n", binary.LittleEndian.Uint16(report.ProductID))
	fmt.Fprintf(w, "security version: %d\n", report.SecurityVersion)
	fmt.Fprintf(w, "debug: %t\n", report.Debug)
}
