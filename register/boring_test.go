//go:build boringcrypto

package register

import (
	"crypto"
	"crypto/boring"
	"crypto/hmac"
	"fmt"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/digest"
)

func TestBoringCryptoIsKept(t *testing.T) {
	if !digest.ValidatedBuild {
		t.Error("the build tag went unnoticed")
	}
	if !boring.Enabled() {
		t.Skip("BoringCrypto needs cgo, on linux/amd64 or linux/arm64")
	}
	for _, h := range []crypto.Hash{crypto.SHA1, crypto.SHA224, crypto.SHA256, crypto.SHA384, crypto.SHA512} {
		if types := fmt.Sprintf("%T %T", h.New(), hmac.New(h.New, nil)); strings.Count(types, "*boring.") != 2 {
			t.Errorf("%v and its HMAC are %s", h, types)
		}
	}
}
