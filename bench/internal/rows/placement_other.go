//go:build !unix || enclave

package rows

// placementRows returns no rows, because this process cannot unmap a page.
func placementRows() []Row { return nil }
