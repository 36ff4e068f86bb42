//go:build !unix || enclave

package main

// placementRows returns no rows, because this process cannot unmap a page.
func placementRows() []row { return nil }
