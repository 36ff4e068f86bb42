//go:build enclave

package enclave

import ego "github.com/edgelesssys/ego/enclave"

// A platform is the source of seal keys. Simulation has only the zero key and
// version 0, so the tests also run against a model of the CPU.
type platform interface {
	// freshParams returns the current security versions and a random key ID.
	freshParams() (keyParams, error)
	// sealKey answers a key request with a slice that the caller must clear.
	sealKey(request []byte) ([]byte, error)
}

// egoPlatform is the CPU as EGo presents it.
type egoPlatform struct{}

func (egoPlatform) freshParams() (keyParams, error) {
	// EGo gives out the CPU's security version only with a key. The parameters
	// are the same under either policy. The key is dropped, so that NewKey gets
	// its own by the very request that OpenKey will make.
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

// isVersionRefusal reports whether err is the CPU's refusal of a security
// version above the current one. EGo's errors are Open Enclave's result names.
func isVersionRefusal(err error) bool {
	name := err.Error()
	return name == "OE_INVALID_ISVSVN" || name == "OE_INVALID_CPUSVN"
}
