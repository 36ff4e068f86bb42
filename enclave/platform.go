//go:build enclave

package enclave

import ego "github.com/edgelesssys/ego/enclave"

// A platform is what this package needs from the CPU. Simulation has only the
// all-zero key and version 0, so the tests also run against a model of the CPU.
type platform interface {
	// freshParams returns the current security versions and a random key ID.
	freshParams() (keyParams, error)
	// sealKey returns the seal key for request. The caller must clear it.
	sealKey(request []byte) ([]byte, error)
	// debuggable reports whether the host can debug this enclave. It returns an
	// error in simulation and outside an enclave.
	debuggable() (bool, error)
}

// currentPlatform serves the exported functions. Only tests replace it.
var currentPlatform platform = egoPlatform{}

// egoPlatform is the CPU as EGo presents it.
type egoPlatform struct{}

func (egoPlatform) freshParams() (keyParams, error) {
	// EGo reveals the CPU's security version only together with a key, and the
	// parameters are the same under either policy. This key is discarded, so
	// that NewKey gets its key by the same request that OpenKey will make.
	key, request, err := ego.GetRandomUniqueSealKey()
	clear(key)
	if err != nil {
		return keyParams{}, err
	}
	return parseRequest(request)
}

func (egoPlatform) sealKey(request []byte) ([]byte, error) {
	return ego.GetSealKey(request)
}

func (egoPlatform) debuggable() (bool, error) {
	report, err := ego.GetSelfReport()
	return report.Debug, err
}

// isVersionRefusal reports whether err is the CPU's refusal of a security
// version above the current one. EGo's errors are Open Enclave's result names.
func isVersionRefusal(err error) bool {
	name := err.Error()
	return name == "OE_INVALID_ISVSVN" || name == "OE_INVALID_CPUSVN"
}
