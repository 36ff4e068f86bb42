//go:build enclave

package enclave

import "errors"

// These errors may be wrapped, so test for them with [errors.Is].
var (
	// ErrNoSealKey means that the seal key is all zeros, as it is in simulation
	// and outside an enclave, and that [Config.InsecureSimulation] is not set.
	ErrNoSealKey = errors.New("enclave: no seal key: running in simulation or outside an enclave")

	// ErrDebugEnclave means that the host can debug this enclave, and so read
	// any key in it, and that [Config.InsecureDebug] is not set. The enclave.json
	// that "ego sign PROGRAM" writes when there is none turns debugging on. A
	// key that was made with debugging on does not open with it off.
	ErrDebugEnclave = errors.New(`enclave: the host can read the keys of a debug enclave: ` +
		`set "debug": false in enclave.json and sign again, or set Config.InsecureDebug for development`)

	// ErrOutdated means that info passed its check, but was made before a
	// security update of the enclave or the CPU. Whoever broke the old version
	// can forge such info and its records. See [OpenOutdatedKey].
	ErrOutdated = errors.New("enclave: the key is from before a security update: " +
		"open it once with OpenOutdatedKey and move its records to a key from NewKey")

	// ErrWrongKey means that info does not open. It is malformed or altered, or
	// its security version is below [Config.MinSecurityVersion] or above the
	// current one, or it was made by another binary or CPU, or with another hash,
	// label or policy.
	ErrWrongKey = errors.New("enclave: wrong key")
)
