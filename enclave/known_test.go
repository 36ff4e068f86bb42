//go:build enclave

package enclave

import (
	"bytes"
	"crypto"
	stdhmac "crypto/hmac"
	"encoding/hex"
	"testing"
)

// Users have stored info in this format, so these answers must never change.
// The secrets and check values were computed from docs/enclave.md with Python's
// hmac module, and again with "openssl kdf". The request was printed by a C
// program that filled in Open Enclave's sgx_key_request_t.

const (
	knownSealKey = "a0a1a2a3a4a5a6a7a8a9aaabacadaeaf"
	knownCPUSVN  = "101112131415161718191a1b1c1d1e1f"
	knownKeyID   = "404142434445464748494a4b4c4d4e4f505152535455565758595a5b5c5d5e5f"
	knownHeader  = "01" + "0201" + knownCPUSVN + knownKeyID
)

func decodeHex(t testing.TB, s string) []byte {
	t.Helper()
	b, err := hex.DecodeString(s)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func knownParams(t testing.TB) keyParams {
	return keyParams{
		isvSVN: 0x0102,
		cpuSVN: [16]byte(decodeHex(t, knownCPUSVN)),
		keyID:  [32]byte(decodeHex(t, knownKeyID)),
	}
}

func TestKnownRequest(t *testing.T) {
	for policy, policyBytes := range map[Policy]string{Unique: "0100", Product: "0200"} {
		want := make([]byte, 512)
		copy(want, decodeHex(t, "0400"+policyBytes+"0201"+"0000"+knownCPUSVN+
			"0b000000000000ff"+"0000000000000000"+knownKeyID+"000000f0"))
		if got := knownParams(t).request(policy); !bytes.Equal(got, want) {
			t.Errorf("policy %d: request is\n%x, want\n%x", policy, got, want)
		}
		if got, err := parseRequest(want); err != nil || got != knownParams(t) {
			t.Errorf("policy %d: parseRequest = %v, %v", policy, got, err)
		}
		if _, err := parseRequest(want[:511]); err == nil {
			t.Errorf("policy %d: parseRequest took a short request", policy)
		}
	}
}

func TestKnownKeyAndInfo(t *testing.T) {
	cpu := fixedPlatform{params: knownParams(t), key: decodeHex(t, knownSealKey)}
	for _, tt := range []struct {
		config        Config
		secret, check string
	}{
		{
			Config{Hash: crypto.SHA1, Policy: Unique, Label: ""},
			"bbb9dd3929708292d85a70f1c902737be2a0ca35bdb4b1e5c5c08a9170b66550",
			"5e0d796de83e89af48e929e79042871b",
		},
		{
			Config{Hash: crypto.SHA224, Policy: Product, Label: "a"},
			"0c0db04138f7c17630476fdc64d14e58acbcfa687c89f119746e651a223f5793",
			"2db2fd8221f83520edd31d3d4f7e0fb7",
		},
		{
			Config{Hash: crypto.SHA256, Policy: Unique, Label: "records"},
			"39938b2b478f954ae9fecd2f579ddf5736680054a0ab43da554688b54481a8c4",
			"ee56926ec67e31cf537a8f8387d8e9ae",
		},
		{
			Config{Hash: crypto.SHA256, Policy: Product, Label: "records"},
			"d8dcd8917aa40721c6362ea3a3a6351dfc48739bb66b80b0632eeb166bad49e2",
			"440a5edd75308674606348126e520708",
		},
		{
			Config{Hash: crypto.SHA384, Policy: Unique, Label: "records"},
			"79c21ce5a2b682a115892d6709b3332642447b79face5c10a12ac42ad5faa58d",
			"5af6fa326592ade14c7bdaf8d8bbcfa0",
		},
		{
			Config{Hash: crypto.SHA512, Policy: Product, Label: "journal/2"},
			"674b28b682d2db2f70dd279f2d713bbe251bac45c92c406f91f28c6af16c9ea2",
			"bed0ac3bdba5a149585ada12335b528c",
		},
		{
			Config{Hash: crypto.SHA512_224, Policy: Unique, Label: "records"},
			"e29cf4fd970f254f315916e7040303c2170cc9f2c3db7480071bc86bbfd1ed85",
			"919535b5e2a67a06fd17d01ee42a6fb0",
		},
		{
			Config{Hash: crypto.SHA512_256, Policy: Product, Label: "records"},
			"febc972faa009556231b7b4157578e039505f8f5394540095a6e873bd94afb72",
			"3ebc29675a6f16050dd0380aa48ceb1b",
		},
	} {
		wantInfo := decodeHex(t, knownHeader+tt.check)
		mac := stdhmac.New(tt.config.Hash.New, decodeHex(t, tt.secret))
		mac.Write(message)
		wantTag := mac.Sum(nil)

		made, info, err := newKey(cpu, tt.config)
		if err != nil {
			t.Fatalf("%+v: %v", tt.config, err)
		}
		if !bytes.Equal(info, wantInfo) {
			t.Errorf("%+v: info is %x, want %x", tt.config, info, wantInfo)
		}
		if got := made.Append(nil, message); !bytes.Equal(got, wantTag) {
			t.Errorf("%+v: the new key's tag is %x, want %x", tt.config, got, wantTag)
		}
		opened, err := openKey(cpu, tt.config, wantInfo)
		if err != nil {
			t.Fatalf("%+v: %v", tt.config, err)
		}
		if got := opened.Append(nil, message); !bytes.Equal(got, wantTag) {
			t.Errorf("%+v: the opened key's tag is %x, want %x", tt.config, got, wantTag)
		}
	}
}

func TestKnownSimulationKey(t *testing.T) {
	if hasSealKey(t) {
		t.Skip("the answer is for the all-zero seal key, and this is SGX hardware")
	}
	info := decodeHex(t, "01"+"0000"+"00000000000000000000000000000000"+knownKeyID+"2a41b3e580f95ddd58c5401c67de1f21")
	key, err := OpenKey(Config{Hash: crypto.SHA256, Label: "records", InsecureSimulation: true}, info)
	if err != nil {
		t.Fatal(err)
	}
	want := decodeHex(t, "8f4d3785a193070bf80f0d4c5a74e01cd0e6e23cd3b51894d519cf2915ad684d")
	if got := key.Append(nil, []byte("abc")); !bytes.Equal(got, want) {
		t.Errorf("tag is %x, want %x", got, want)
	}
}
