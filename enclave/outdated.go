//go:build enclave

package enclave

import "fmt"

// Outdated reports whether info was made under an older enclave or CPU security
// version than the current one. [OpenKey] makes this check itself. Outdated
// needs no Config, so it suits a program that lists the keys to be migrated.
//
// Outdated does not authenticate info. OpenKey does, and it refuses info whose
// versions were altered or are newer than the current ones. Malformed info gives
// [ErrWrongKey]. In simulation all versions are 0, and no info is outdated.
func Outdated(info []byte) (bool, error) {
	return outdated(currentPlatform, info)
}

// outdated is Outdated on cpu.
func outdated(cpu platform, info []byte) (bool, error) {
	stored, _, err := parseInfo(info)
	if err != nil {
		return false, err
	}
	current, err := cpu.freshParams()
	if err != nil {
		return false, fmt.Errorf("enclave: reading the security versions: %w", err)
	}
	switch {
	case stored.isvSVN < current.isvSVN:
		return true, nil
	case stored.cpuSVN == current.cpuSVN:
		return false, nil
	}

	// CPUSVN is not a number, and only the CPU can compare two of them. It gives
	// keys for its own version and for older ones, and refuses all others.
	current.cpuSVN = stored.cpuSVN
	sealKey, err := cpu.sealKey(current.request(Unique))
	defer clear(sealKey)
	switch {
	case err == nil:
		return !isSimulated(sealKey), nil
	case isVersionRefusal(err):
		return false, nil
	}
	return false, fmt.Errorf("enclave: getting the seal key: %w", err)
}
