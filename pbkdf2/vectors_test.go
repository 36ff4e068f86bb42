package pbkdf2_test

import (
	_ "embed"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha512"
)

func TestRFC6070(t *testing.T) { hashtest.EachPlan(t, testRFC6070) }

func testRFC6070(t *testing.T) {
	for _, c := range []struct {
		password, salt string
		iter           int
		key            string
	}{
		{"password", "salt", 1, "0c60c80f961f0e71f3a9b524af6012062fe037a6"},
		{"password", "salt", 2, "ea6c014dc72d6f8ccd1ed92ace1d41f0d8de8957"},
		{"password", "salt", 4096, "4b007901b765489abead49d926f721d065a429c1"},
		{"password", "salt", 16777216, "eefe3d61cd4da4e4e9945b3d6ba2158c2634e984"},
		{"passwordPASSWORDpassword", "saltSALTsaltSALTsaltSALTsaltSALTsalt", 4096, "3d2eec4fe41c849b80c8d83662c0e44a8b291a964cf2f07038"},
		{"pass\x00word", "sa\x00lt", 4096, "56fa6aa75548099dcc37d7f03425e0c3"},
	} {
		t.Run(c.key[:8], func(t *testing.T) {
			if c.iter > 1<<20 {
				hashtest.NeedLong(t)
			} else if c.iter > 2 && testing.Short() {
				t.Skip("too slow for -short")
			}
			want := shatest.FromHex(c.key)
			shatest.WantEqual(t, "key", shatest.Must(pbkdf2.Key(sha1.New, c.password, []byte(c.salt), c.iter, len(want))), want)
		})
	}
}

//go:embed testdata/bip39.txt
var bip39 string

func TestBIP39(t *testing.T) {
	if testing.Short() {
		t.Skip("too slow for -short")
	}
	var mnemonics []string
	var want []byte
	for line := range strings.Lines(bip39) {
		if seed, words, _ := strings.Cut(strings.TrimSpace(line), " "); seed != "#" {
			mnemonics, want = append(mnemonics, words), append(want, shatest.FromHex(seed)...)
		}
	}
	if len(mnemonics) != 24 {
		t.Fatalf("%d vectors, want 24", len(mnemonics))
	}
	hashtest.EachPlan(t, func(t *testing.T) {
		seeds, err := pbkdf2.KeyBatch(sha512.New, mnemonics, slices.Repeat([][]byte{[]byte("mnemonicTREZOR")}, len(mnemonics)), 2048, 64)
		shatest.WantEqual(t, "seeds", shatest.Must(slices.Concat(seeds...), err), want)
	})
}
