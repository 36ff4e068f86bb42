package contract

import (
	"crypto"
	"crypto/sha3"
	"testing"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
)

// Under fips140=only, the standard SHA-1 refuses Write but still marshals its state. So a
// call that went through it would give a wrong digest, and none may.
func TestFIPSOnlyRestrictsNothing(t *testing.T) {
	if !hashtest.InChild(t, "fips140=only") {
		return
	}
	if _, err := crypto.SHA1.New().Write([]byte("abc")); err == nil {
		t.Fatal("the mode is not in force")
	}
	if table := hashcore.Active(); table.SHA1 == hashcore.Stdlib || table.SHA1Batch == hashcore.Stdlib {
		t.Errorf("the table is %v", table)
	}
	a, million := shatest.SHA1, shatest.Repeat('a', 1_000_000)
	want := shatest.FromHex("34aa973cd4c4daa4f61eeb2bdbad27316534016f")
	shatest.WantEqual(t, "one-shot", a.Sum(million), want)
	shatest.WantEqual(t, "stream", shatest.WriteAll(a.NewOurs(), million[:99], million[99:]).Sum(nil), want)
	shatest.WantEqual(t, "batch", a.AppendBatch(nil, a.NewOurs(), [][]byte{nil, million})[a.Size():], want)
	a.CheckMAC(t, []byte("Jefe"), []byte("what do ya want for nothing?"), shatest.FromHex("effcdf6ae5eb2fa2d27416d5f184df9c259a7c79"))
	shatest.WantEqual(t, "PBKDF2", shatest.Must(pbkdf2.Key(a.NewOurs, "password", []byte("salt"), 2, 20)), shatest.FromHex("ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957"))
	// The standard library refuses this salt, and its error comes through.
	if keys, err := pbkdf2.KeyBatch(sha3.New256, []string{"password"}, [][]byte{nil}, 1, 32); keys != nil || err == nil {
		t.Errorf("KeyBatch with a foreign hash gave %d keys and %v", len(keys), err)
	}
}
