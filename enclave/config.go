//go:build enclave

package enclave

import (
	"crypto"
	"fmt"
)

// Policy says which enclaves can derive a key again.
type Policy uint8

const (
	// Unique binds a key to this exact binary.
	Unique Policy = iota
	// Product binds a key to this signer and product ID. Later security
	// versions can open it; earlier ones cannot.
	Product
)

// Config describes a key. [OpenKey] needs the Hash, Label and Policy that
// [NewKey] was given. Take no field from the host.
type Config struct {
	// Hash is the HMAC's hash function: any of the seven SHA-1 and SHA-2 values.
	Hash crypto.Hash

	// Label names the key's purpose, so that the host cannot pass off the info
	// of one key as that of another. It may be empty.
	Label string

	// Policy says which enclaves can open the key.
	Policy Policy

	// MinSecurityVersion refuses info made by an enclave with a lower security
	// version. Whoever broke such a version knows its keys and can forge their
	// info. In simulation the security version is always 0.
	MinSecurityVersion uint16

	// InsecureSimulation accepts the all-zero seal key that EGo returns in
	// simulation and outside an enclave. Anyone who has the info can then
	// compute the key. It changes nothing on SGX hardware.
	InsecureSimulation bool
}

func (c Config) validate() error {
	if c.Policy != Unique && c.Policy != Product {
		return fmt.Errorf("enclave: unknown policy %d", c.Policy)
	}
	switch c.Hash {
	case crypto.SHA1, crypto.SHA224, crypto.SHA256,
		crypto.SHA384, crypto.SHA512, crypto.SHA512_224, crypto.SHA512_256:
		return nil
	}
	return fmt.Errorf("enclave: unsupported hash: %v", c.Hash)
}
