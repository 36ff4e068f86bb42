package algo

import "testing"

func TestByName(t *testing.T) {
	for name, want := range map[string]*Algorithm{
		"SHA-1": SHA1, "SHA2-224": SHA224, "RSA-SHA256": SHA256, "RSA-SHA2-256": SHA256, "sha-384": SHA384,
		"SHA2-512/224": SHA512_224, "SHA512-224": SHA512_224, "SHA512t256": SHA512_256, "SHA-512/256": SHA512_256,
		"": nil, "sha": nil, "sha2": nil, "MD5": nil, "SHA3-256": nil, "HMAC-SHA256": nil, "BLAKE2s-256": nil,
	} {
		if got := ByName(name); got != want {
			t.Errorf("ByName(%q) = %v, want %v", name, got, want)
		}
	}
	for _, a := range All {
		if ByName(a.Name) != a || ByName(a.Tag) != a || a.New().Size() != a.Size {
			t.Errorf("%s disagrees with its name, tag or size", a.Name)
		}
	}
}

func TestLastLeafCouldBeNode(t *testing.T) {
	for size, want := range map[int64][2]bool{0: {}, 63: {}, 64: {true, true}, 65: {}, 16<<10 + 64: {true, false}, 1<<20 + 64: {true, true}} {
		if got := [2]bool{BitTorrentV2.LastLeafCouldBeNode(size), Glacier.LastLeafCouldBeNode(size)}; got != want {
			t.Errorf("%d bytes: got %v, want %v", size, got, want)
		}
		if SHA256.LastLeafCouldBeNode(size) || FSVerity.LastLeafCouldBeNode(size) {
			t.Errorf("%d bytes: a digest that binds the length is in doubt", size)
		}
	}
}

func TestBySize(t *testing.T) {
	for size, want := range map[int]*Algorithm{0: nil, 16: nil, 20: SHA1, 28: SHA224, 32: SHA256, 48: SHA384, 64: SHA512} {
		if got := BySize(All, size); got != want {
			t.Errorf("BySize(%d) = %v, want %v", size, got, want)
		}
	}
}
