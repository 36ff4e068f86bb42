//go:build enclave

package enclave

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
)

// A model imitates EGETKEY for one enclave on one CPU. Like the instruction, it
// binds a key to the binary or the signer only if the request's policy says so,
// and to the debug flag only if the request's mask includes that flag.
type model struct {
	cpu, binary, signer string
	isvSVN              uint16
	cpuSVN              byte // the value of every byte of CPUSVN
	debug               bool

	requests, sealKeys [][]byte // every request received, and every key returned
}

func newModel() *model {
	return &model{cpu: "cpu", binary: "binary", signer: "signer", isvSVN: 5, cpuSVN: 9}
}

func (m *model) freshParams() (keyParams, error) {
	p := keyParams{isvSVN: m.isvSVN, cpuSVN: [16]byte(bytes.Repeat([]byte{m.cpuSVN}, 16))}
	rand.Read(p.keyID[:])
	return p, nil
}

func (m *model) sealKey(request []byte) ([]byte, error) {
	m.requests = append(m.requests, request)
	if uint16(request[4])|uint16(request[5])<<8 > m.isvSVN {
		return nil, errors.New("OE_INVALID_ISVSVN")
	}
	for _, component := range request[8:24] {
		if component > m.cpuSVN {
			return nil, errors.New("OE_INVALID_CPUSVN")
		}
	}
	h := sha256.New()
	fmt.Fprintf(h, "%x %q", request, m.cpu)
	if request[2]&1 != 0 {
		fmt.Fprintf(h, " binary %q", m.binary)
	}
	if request[2]&2 != 0 {
		fmt.Fprintf(h, " signer %q", m.signer)
	}
	if request[24]&2 != 0 && m.debug {
		fmt.Fprint(h, " debug")
	}
	key := h.Sum(nil)[:16]
	m.sealKeys = append(m.sealKeys, key)
	return key, nil
}

func (m *model) debuggable() (bool, error) { return m.debug, nil }

// A fixedPlatform always gives the same answers.
type fixedPlatform struct {
	params                      keyParams
	key                         []byte
	paramsErr, keyErr, debugErr error
}

func (p fixedPlatform) freshParams() (keyParams, error) { return p.params, p.paramsErr }
func (p fixedPlatform) sealKey([]byte) ([]byte, error)  { return bytes.Clone(p.key), p.keyErr }
func (p fixedPlatform) debuggable() (bool, error)       { return false, p.debugErr }
