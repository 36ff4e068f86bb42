//go:build enclave

package enclave

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
)

// model imitates EGETKEY for one enclave on one CPU. Like the instruction, it
// binds a key to an identity only if the request's policy names that identity.
type model struct {
	cpu, binary, signer string
	isvSVN              uint16
	cpuSVN              byte // every byte of CPUSVN

	requests, sealKeys [][]byte // all that it was asked, and all that it gave out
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
	key := h.Sum(nil)[:16]
	m.sealKeys = append(m.sealKeys, key)
	return key, nil
}

// canned is a platform that always gives the same answers.
type canned struct {
	params            keyParams
	key               []byte
	paramsErr, keyErr error
}

func (c canned) freshParams() (keyParams, error) { return c.params, c.paramsErr }
func (c canned) sealKey([]byte) ([]byte, error)  { return bytes.Clone(c.key), c.keyErr }
