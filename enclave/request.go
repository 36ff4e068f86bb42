//go:build enclave

package enclave

import (
	"encoding/binary"
	"fmt"
)

// These are offsets in KEYREQUEST, the operand of SGX's EGETKEY instruction. The
// fields not named here are zero. The XFRM mask is among them, so a key does not
// depend on whether the host enabled AVX.
const (
	requestKeyName   = 0
	requestPolicy    = 2
	requestISVSVN    = 4
	requestCPUSVN    = 8
	requestFlagsMask = 24
	requestKeyID     = 40
	requestMiscMask  = 72
	requestSize      = 512
)

const (
	keyNameSeal = 4

	policyMRENCLAVE = 1
	policyMRSIGNER  = 2

	// The masks are EGo's. They are fixed here so that stored keys survive a
	// change of its defaults. flagsMask includes the debug bit: a debug enclave,
	// whose memory the host can read, gets other keys.
	flagsMask = 0xff00_0000_0000_000b
	miscMask  = 0xf000_0000
)

// request returns the key request for p under policy. The request always binds
// the key to the binary or to its signer. A request that named neither would
// yield a key that anyone's enclave can get.
func (p keyParams) request(policy Policy) []byte {
	identity := uint16(policyMRENCLAVE)
	if policy == Product {
		identity = policyMRSIGNER
	}
	r := make([]byte, requestSize)
	binary.LittleEndian.PutUint16(r[requestKeyName:], keyNameSeal)
	binary.LittleEndian.PutUint16(r[requestPolicy:], identity)
	binary.LittleEndian.PutUint16(r[requestISVSVN:], p.isvSVN)
	copy(r[requestCPUSVN:], p.cpuSVN[:])
	binary.LittleEndian.PutUint64(r[requestFlagsMask:], flagsMask)
	copy(r[requestKeyID:], p.keyID[:])
	binary.LittleEndian.PutUint32(r[requestMiscMask:], miscMask)
	return r
}

// parseRequest returns the parameters in r, a key request that EGo built.
func parseRequest(r []byte) (keyParams, error) {
	if len(r) != requestSize {
		return keyParams{}, fmt.Errorf("key request is %d bytes, not %d", len(r), requestSize)
	}
	return keyParams{
		isvSVN: binary.LittleEndian.Uint16(r[requestISVSVN:]),
		cpuSVN: [16]byte(r[requestCPUSVN:]),
		keyID:  [32]byte(r[requestKeyID:]),
	}, nil
}
