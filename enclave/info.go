//go:build enclave

package enclave

import (
	"encoding/binary"
	"fmt"
)

// These constants give the format version of info, the offsets of its fields and
// its size. Stored keys depend on them, so a change needs a new version.
const (
	infoVersion = 1

	infoISVSVN = 1
	infoCPUSVN = infoISVSVN + 2
	infoKeyID  = infoCPUSVN + 16
	infoCheck  = infoKeyID + 32
	infoSize   = infoCheck + checkSize
)

// keyParams are the only fields of a key request that the host stores, and so
// the only ones it can choose. No value of them yields a key that another
// enclave could ask for, unless the policy admits that enclave.
type keyParams struct {
	isvSVN uint16   // the enclave's security version
	cpuSVN [16]byte // the CPU's security version
	keyID  [32]byte // random, to make each key different
}

// appendHeader appends to b the part of info that precedes the check value.
func (p keyParams) appendHeader(b []byte) []byte {
	b = append(b, infoVersion)
	b = binary.LittleEndian.AppendUint16(b, p.isvSVN)
	b = append(b, p.cpuSVN[:]...)
	return append(b, p.keyID[:]...)
}

// parseInfo splits info into its parameters and its check value.
func parseInfo(info []byte) (p keyParams, check []byte, err error) {
	// The version is checked first, since another version may have another length.
	if len(info) > 0 && info[0] != infoVersion {
		return keyParams{}, nil, fmt.Errorf("%w: info has unknown format version %d", ErrWrongKey, info[0])
	}
	if len(info) != infoSize {
		return keyParams{}, nil, fmt.Errorf("%w: info is %d bytes, not %d", ErrWrongKey, len(info), infoSize)
	}
	return keyParams{
		isvSVN: binary.LittleEndian.Uint16(info[infoISVSVN:]),
		cpuSVN: [16]byte(info[infoCPUSVN:]),
		keyID:  [32]byte(info[infoKeyID:]),
	}, info[infoCheck:], nil
}
