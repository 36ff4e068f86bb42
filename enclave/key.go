//go:build enclave

package enclave

import (
	"fmt"

	"github.com/hashcore/hashcore/hmac"
)

// NewKey derives a new HMAC key from the seal key, as c describes. Each call
// gives a different key. The info, which is not secret, lets [OpenKey] derive
// the key again.
//
// NewKey returns [ErrNoSealKey] in simulation and [ErrDebugEnclave] in an
// enclave that the host can debug, unless c allows them. It also fails if the
// enclave's own security version is below c.MinSecurityVersion, since OpenKey
// would refuse the info.
func NewKey(c Config) (key *hmac.Key, info []byte, err error) {
	return newKey(currentPlatform, c)
}

// OpenKey derives the key that [NewKey] returned with info. The info may come
// from the host. If it is from before a security update of the enclave or the
// CPU, the error is [ErrOutdated]. If anything else is wrong with it, the error
// is [ErrWrongKey]. Like NewKey, OpenKey refuses simulation and debug enclaves
// unless c allows them.
func OpenKey(c Config, info []byte) (*hmac.Key, error) {
	return openKey(currentPlatform, c, info)
}

// OpenOutdatedKey is like [OpenKey], but also opens info from before a security
// update. Use it only to move old records to a key from [NewKey].
//
// Whoever broke the old version can forge old info and records, and a migration
// would make the forgeries valid under the new key. So start it only on an
// authenticated request, which the host cannot trigger or replay, and never
// merely because OpenKey returned [ErrOutdated].
func OpenOutdatedKey(c Config, info []byte) (*hmac.Key, error) {
	return openKeyOfAnyAge(currentPlatform, c, info)
}

// newKey is [NewKey] on the platform cpu.
func newKey(cpu platform, c Config) (*hmac.Key, []byte, error) {
	if err := c.validate(); err != nil {
		return nil, nil, err
	}
	p, err := cpu.freshParams()
	if err != nil {
		return nil, nil, fmt.Errorf("enclave: reading the security versions: %w", err)
	}
	key, check, err := deriveKey(cpu, c, p)
	if err != nil {
		return nil, nil, err
	}
	// The minimum is checked last, because simulation has version 0 and
	// ErrNoSealKey is then the better explanation.
	if p.isvSVN < c.MinSecurityVersion {
		key.Wipe()
		return nil, nil, fmt.Errorf("enclave: this enclave has security version %d, below the minimum of %d",
			p.isvSVN, c.MinSecurityVersion)
	}
	return key, append(p.appendHeader(nil), check...), nil
}

// openKey is OpenKey on cpu. It authenticates info before it looks at its age,
// so that damaged info never prompts anyone to start a migration.
func openKey(cpu platform, c Config, info []byte) (*hmac.Key, error) {
	key, err := openKeyOfAnyAge(cpu, c, info)
	if err != nil {
		return nil, err
	}
	isOutdated, err := outdated(cpu, info)
	if isOutdated {
		err = ErrOutdated
	}
	if err != nil {
		key.Wipe()
		return nil, err
	}
	return key, nil
}

// openKeyOfAnyAge is OpenOutdatedKey on cpu.
func openKeyOfAnyAge(cpu platform, c Config, info []byte) (*hmac.Key, error) {
	if err := c.validate(); err != nil {
		return nil, err
	}
	p, storedCheck, err := parseInfo(info)
	if err != nil {
		return nil, err
	}
	if p.isvSVN < c.MinSecurityVersion {
		return nil, fmt.Errorf("%w: info has security version %d, below the minimum of %d",
			ErrWrongKey, p.isvSVN, c.MinSecurityVersion)
	}
	key, check, err := deriveKey(cpu, c, p)
	if err != nil {
		return nil, err
	}
	if !hmac.Equal(check, storedCheck) {
		key.Wipe()
		return nil, ErrWrongKey
	}
	return key, nil
}

// deriveKey returns the key that c and p describe, and its check value. Every
// key that the package returns comes from here.
func deriveKey(cpu platform, c Config, p keyParams) (key *hmac.Key, check []byte, err error) {
	sealKey, err := cpu.sealKey(p.request(c.Policy))
	defer clear(sealKey)
	switch {
	case err != nil && isVersionRefusal(err):
		return nil, nil, fmt.Errorf("%w: info has a higher security version than this enclave or CPU (%v)", ErrWrongKey, err)
	case err != nil:
		return nil, nil, fmt.Errorf("enclave: getting the seal key: %w", err)
	}
	if err := checkSecrecy(cpu, c, sealKey); err != nil {
		return nil, nil, err
	}

	secret, err := deriveSecret(sealKey, c, p)
	if err != nil {
		return nil, nil, err
	}
	defer clear(secret)
	if check, err = deriveCheck(secret); err != nil {
		return nil, nil, err
	}
	key, err = hmac.NewKey(c.Hash, secret)
	return key, check, err
}

// checkSecrecy returns an error if the host can learn sealKey and c does not
// allow that. Only the key itself tells simulation from hardware, so on
// hardware a failure to read the debug flag is an error and never a pass.
func checkSecrecy(cpu platform, c Config, sealKey []byte) error {
	if isSimulated(sealKey) {
		if !c.InsecureSimulation {
			return ErrNoSealKey
		}
		return nil
	}
	if c.InsecureDebug {
		return nil
	}
	debuggable, err := cpu.debuggable()
	if err != nil {
		return fmt.Errorf("enclave: reading the debug flag: %w", err)
	}
	if debuggable {
		return ErrDebugEnclave
	}
	return nil
}

// isSimulated reports whether sealKey is all zeros, as EGo's is without SGX.
func isSimulated(sealKey []byte) bool {
	return hmac.Equal(sealKey, make([]byte, len(sealKey)))
}
