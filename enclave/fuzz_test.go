//go:build enclave

package enclave

import (
	"bytes"
	"crypto"
	"errors"
	"testing"
)

// fixedIDModel is a model whose key ID is fixed, so that every fuzzing process
// issues the same info.
type fixedIDModel struct{ *model }

func (m fixedIDModel) freshParams() (keyParams, error) {
	p, err := m.model.freshParams()
	p.keyID = [32]byte{1, 2, 3}
	return p, err
}

// FuzzOpenKey checks that only the info that was issued opens, and that no info
// changes any part of the key request but its three parameters.
func FuzzOpenKey(f *testing.F) {
	c := Config{Hash: crypto.SHA256, Label: "records", Policy: Product, MinSecurityVersion: 2}
	made, issued := mustNewKey(f, fixedIDModel{newModel()}, c)

	f.Add(issued)
	f.Add([]byte{})
	f.Add(issued[:infoCheck])
	f.Add(append(bytes.Clone(issued), 0))
	f.Add(append([]byte{infoVersion}, make([]byte, infoSize-1)...))
	f.Add(append([]byte{infoVersion}, bytes.Repeat([]byte{0xff}, infoSize-1)...))
	f.Add(append([]byte{keyNameSeal}, make([]byte, requestSize-1)...)) // a raw request with policy 0

	f.Fuzz(func(t *testing.T, info []byte) {
		cpu := newModel()
		key, err := openKey(cpu, c, info)
		if bytes.Equal(info, issued) {
			if err != nil || !sameKey(made, key) {
				t.Errorf("the issued info did not give the key back; error %v", err)
			}
		} else if key != nil || !errors.Is(err, ErrWrongKey) {
			t.Errorf("openKey = %v, %v; want ErrWrongKey", key, err)
		} else if key, err := openKeyOfAnyAge(cpu, c, info); key != nil || !errors.Is(err, ErrWrongKey) {
			t.Errorf("openKeyOfAnyAge = %v, %v; want ErrWrongKey", key, err)
		}
		for _, request := range cpu.requests {
			clear(request[4:6])   // ISVSVN
			clear(request[8:24])  // CPUSVN
			clear(request[40:72]) // KEYID
			if !bytes.Equal(request, keyParams{}.request(Product)) {
				t.Errorf("info reached the rest of the request: %x", request)
			}
		}
	})
}
