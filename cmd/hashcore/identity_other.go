//go:build !enclave

package main

import "io"

// printIdentity prints nothing: only an enclave has an identity.
func printIdentity(w io.Writer) {}
