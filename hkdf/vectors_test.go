package hkdf_test

import (
	"hash"
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
)

func TestRFC5869(t *testing.T) { hashtest.EachPlan(t, testRFC5869) }

func testRFC5869(t *testing.T) {
	for i, c := range []struct {
		h                  func() hash.Hash
		secret, salt, info []byte
		prk, okm           string
	}{
		{sha256.New, shatest.Repeat(0x0b, 22), shatest.Ascending(0x00, 13), shatest.Ascending(0xf0, 10),
			"077709362c2e32df0ddc3f0dc47bba6390b6c73bb50f9c3122ec844ad7c2b3e5",
			"3cb25f25faacd57a90434f64d0362f2a2d2d0a90cf1a5a4c5db02d56ecc4c5bf34007208d5b887185865"},
		{sha256.New, shatest.Ascending(0x00, 80), shatest.Ascending(0x60, 80), shatest.Ascending(0xb0, 80),
			"06a6b88c5853361a06104c9ceb35b45cef760014904671014a193f40c15fc244",
			"b11e398dc80327a1c8e7f78c596a49344f012eda2d4efad8a050cc4c19afa97c59045a99cac7827271cb41c65e590e09da3275600c2f09b8367793a9aca3db71cc30c58179ec3e87c14c01d5c1f3434f1d87"},
		{sha256.New, shatest.Repeat(0x0b, 22), []byte{}, nil,
			"19ef24a32c717b167f33a91d6f648bdf96596776afdb6377ac434c1c293ccb04",
			"8da4e775a563c18f715f802a063c5a31b8a11f5c5ee1879ec3454e5f3c738d2d9d201395faa4b61a96c8"},
		{sha1.New, shatest.Repeat(0x0b, 11), shatest.Ascending(0x00, 13), shatest.Ascending(0xf0, 10),
			"9b6c18c432a7bf8f0e71c8eb88f4b30baa2ba243",
			"085a01ea1b10f36933068b56efa5ad81a4f14b822f5b091568a9cdd4f155fda2c22e422478d305f3f896"},
		{sha1.New, shatest.Ascending(0x00, 80), shatest.Ascending(0x60, 80), shatest.Ascending(0xb0, 80),
			"8adae09a2a307059478d309b26c4115a224cfaf6",
			"0bd770a74d1160f7c9f12cd5912a06ebff6adcae899d92191fe4305673ba2ffe8fa3f1a4e5ad79f3f334b3b202b2173c486ea37ce3d397ed034c7f9dfeb15c5e927336d0441f4c4300e2cff0d0900b52d3b4"},
		{sha1.New, shatest.Repeat(0x0b, 22), []byte{}, nil,
			"da8c8a73c7fa77288ec6f5e7c297786aa0d32d01",
			"0ac1af7002b3d761d1e55298da9d0506b9ae52057220a306e07b6b87e8df21d0ea00033de03984d34918"},
		{sha1.New, shatest.Repeat(0x0c, 22), nil, nil,
			"2adccada18779e7c2077ad2eb19d3f3e731385dd",
			"2c91117204d745f3500d636a62f64f0ab3bae548aa53d423b0d1f27ebba6f5e5673a081d70cce7acfc48"},
	} {
		prk, okm := shatest.FromHex(c.prk), shatest.FromHex(c.okm)
		shatest.WantEqual(t, "Extract", shatest.Must(hkdf.Extract(c.h, c.secret, c.salt)), prk, i+1)
		shatest.WantEqual(t, "Expand", shatest.Must(hkdf.Expand(c.h, prk, string(c.info), len(okm))), okm, i+1)
		shatest.WantEqual(t, "Key", shatest.Must(hkdf.Key(c.h, c.secret, c.salt, string(c.info), len(okm))), okm, i+1)
	}
}
