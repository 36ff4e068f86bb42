package hmac_test

import (
	"testing"

	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// FuzzKeyed covers HMAC and the two key derivation functions that are built on it.
func FuzzKeyed(f *testing.F) {
	for i := range shatest.Algorithms {
		f.Add(byte(i), uint16(i), shatest.Repeat(1, 30*i), shatest.Repeat(2, 25*i), "info", int8(i-1), uint16(100*i))
	}
	f.Fuzz(func(t *testing.T, which byte, plan uint16, key, msg []byte, info string, iter int8, length uint16) {
		shatest.UsePlan(t, plan)
		a := shatest.PickAlgorithm(which)
		a.CheckMAC(t, key, msg, a.StandardMAC(key, msg))
		shatest.CheckHKDF(t, a.NewOurs, a.NewStandard, key, msg, info, 1+int(length%1200))
		shatest.CheckPBKDF2(t, a.NewOurs, a.NewStandard, key, msg, int(iter%16), 1+int(length%1200))
		shatest.CheckKeyBatch(t, a.NewOurs, a.NewStandard, shatest.NewRandom(uint64(length)), len(key)%40, int(iter%4), 1+int(length%200))
	})
}
