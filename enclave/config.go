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
	// Product binds a key to this signer and product ID. Enclaves with a
	// lower security version cannot open the key, and those with a higher one
	// open it only through [OpenOutdatedKey].
	Product
)

// Config describes a key. [OpenKey] needs the Hash, Label and Policy that
// [NewKey] was given. Do not let the host choose any of the fields.
type Config struct {
	// Hash is the HMAC's hash function: any of the seven SHA-1 and SHA-2 values.
	Hash crypto.Hash

	// Label names the key's purpose, so that the host cannot pass off the info
	// of one key as that of another. It may be empty.
	Label string

	// Policy says which enclaves can open the key.
	Policy Policy

	// MinSecurityVersion is the lowest enclave security version whose info is
	// accepted. Older info gives [ErrWrongKey], even from [OpenOutdatedKey], so
	// raise the minimum once a version's records have moved to a new key. In
	// simulation the security version is always 0.
	MinSecurityVersion uint16

	// InsecureSimulation accepts the all-zero seal key that EGo returns in
	// simulation and outside an enclave. Anyone who has the info can then
	// compute the key. It changes nothing on SGX hardware.
	InsecureSimulation bool

	// InsecureDebug allows keys in an enclave that was signed with "debug":
	// true. The host can read all the memory of such an enclave, keys included.
	// It changes nothing in other enclaves, and simulation does not need it.
	InsecureDebug bool
}

// validate returns an error if c names an unknown policy or hash.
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
