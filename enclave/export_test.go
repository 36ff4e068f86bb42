//go:build enclave

package enclave

import "testing"

// UseUpdatedModel makes the exported functions run on a model of the CPU until
// the test ends. The model is the one that made the released keys, after
// enclaveUpdates security updates of the enclave and cpuUpdates of the CPU.
func UseUpdatedModel(t *testing.T, enclaveUpdates uint16, cpuUpdates byte) {
	cpu := newModel()
	cpu.isvSVN += enclaveUpdates
	cpu.cpuSVN += cpuUpdates
	if enclaveUpdates > 0 {
		cpu.binary = "updated binary"
	}
	previous := currentPlatform
	currentPlatform = cpu
	t.Cleanup(func() { currentPlatform = previous })
}
