//go:build enclave

package enclave

import (
	"bytes"
	"crypto"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestDebugEnclaveIsRefused(t *testing.T) {
	cpu := newModel()
	cpu.debug = true
	allowed := Config{Hash: crypto.SHA256, InsecureDebug: true}
	made, info := mustNewKey(t, cpu, allowed)

	for _, open := range openFunctions {
		if key, err := open(cpu, allowed, info); !isResult(key, err, made, nil) {
			t.Errorf("with InsecureDebug, opening gave %v, %v; want the key", key, err)
		}
	}
	for _, c := range []Config{{Hash: crypto.SHA256}, {Hash: crypto.SHA256, InsecureSimulation: true}} {
		if key, info, err := newKey(cpu, c); info != nil || !isResult(key, err, nil, ErrDebugEnclave) {
			t.Errorf("newKey(%+v) = %v, %x, %v; want ErrDebugEnclave", c, key, info, err)
		}
		for _, open := range openFunctions {
			if key, err := open(cpu, c, info); !isResult(key, err, nil, ErrDebugEnclave) {
				t.Errorf("opening with %+v gave %v, %v; want ErrDebugEnclave", c, key, err)
			}
		}
	}
	if keys := slices.Concat(cpu.sealKeys...); !bytes.Equal(keys, make([]byte, len(keys))) {
		t.Error("a seal key was not cleared")
	}

	// The host may know a debug enclave's key, so production must not accept it.
	cpu.debug = false
	if key, err := openKey(cpu, allowed, info); !isResult(key, err, nil, ErrWrongKey) {
		t.Errorf("without debugging, openKey = %v, %v; want ErrWrongKey", key, err)
	}
}

// Simulation has no report to read the debug flag from. The error that says so
// must not let a real seal key through.
func TestMissingReport(t *testing.T) {
	unsupported := errors.New("OE_UNSUPPORTED")
	simulation := fixedPlatform{key: make([]byte, 16), debugErr: unsupported}
	hardware := fixedPlatform{key: decodeHex(t, knownSealKey), debugErr: unsupported}

	c := Config{Hash: crypto.SHA256, InsecureSimulation: true}
	mustNewKey(t, simulation, c)
	if key, _, err := newKey(hardware, c); !isResult(key, err, nil, unsupported) {
		t.Errorf("on hardware, newKey = %v, %v; want the platform's error", key, err)
	}
	c = Config{Hash: crypto.SHA256, InsecureDebug: true}
	if key, _, err := newKey(simulation, c); !isResult(key, err, nil, ErrNoSealKey) {
		t.Errorf("with InsecureDebug in simulation, newKey = %v, %v; want ErrNoSealKey", key, err)
	}
}

// scripts/enclave-test signs with "debug": false.
func TestDebugFlagFromEGo(t *testing.T) {
	debuggable, err := egoPlatform{}.debuggable()
	if hardware := hasSealKey(t); debuggable || (err == nil) != hardware {
		t.Errorf("debuggable() = %v, %v; on hardware: %v", debuggable, err, hardware)
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	for err, remedies := range map[error][]string{
		ErrDebugEnclave: {`"debug": false`, "enclave.json", "InsecureDebug"},
		ErrOutdated:     {"OpenOutdatedKey", "NewKey"},
	} {
		for _, remedy := range remedies {
			if !strings.Contains(err.Error(), remedy) {
				t.Errorf("%q does not mention %s", err, remedy)
			}
		}
	}
}
