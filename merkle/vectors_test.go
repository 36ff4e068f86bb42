package merkle_test

import (
	"bytes"
	"encoding/hex"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/merkle"
)

func unhex(texts ...string) (all [][]byte) {
	for _, text := range texts {
		b, err := hex.DecodeString(text)
		if err != nil {
			panic(err)
		}
		all = append(all, b)
	}
	return all
}

// displayed reads hashes as Bitcoin shows them.
func displayed(texts ...string) []byte {
	hashes := unhex(texts...)
	for _, h := range hashes {
		slices.Reverse(h)
	}
	return slices.Concat(hashes...)
}

func TestPublishedVectors(t *testing.T) { hashtest.EachPlan(t, testPublishedVectors) }

func testPublishedVectors(t *testing.T) {
	log := unhex("", "00", "10", "2021", "3031", "40414243", "5051525354555657")
	coinbase := unhex("01000000010000000000000000000000000000000000000000000000000000000000000000ffffffff08044c86041b020602" +
		"ffffffff0100f2052a010000004341041b0e8c2567c12536aa13357b79a073dc4444acb83c4ec7a0e2f99dd7457516c5817242da" +
		"796924ca4e99947d087fedf9ce467cb9f7c6287078f801df276fdf84ac00000000")
	others := displayed(
		"fff2525b8931402dd09222c50775608f75787bd2b87e56995a7bdd30f79702c4",
		"6359f0868171b1d194cbee1af2f16ea598ae8fad666d9b012c8ed2b79a236ec4",
		"e9a66845e05d5abc0ad04ec80f774a7e585c6e8db975962d069a522137b80c1d")
	for _, v := range []struct {
		source       string
		scheme       merkle.Scheme
		leaves, want []byte
	}{
		{"transparency-dev/merkle, 7 records", merkle.RFC6962(), merkle.RFC6962().AppendLeaves(nil, log),
			unhex("ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c")[0]},
		{"transparency-dev/merkle, no records", merkle.RFC6962(), nil,
			unhex("e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855")[0]},
		{"ssz-rs, 5 chunks", merkle.SSZ(1024), bytes.Repeat([]byte{1}, 5*32),
			unhex("2647cb9e26bd83eeb0982814b2ac4d6cc4a65d0d98637f1a73a4c06d3db0e6ce")[0]},
		{"ssz-rs, 70 chunks", merkle.SSZ(1 << 63), bytes.Repeat([]byte{1}, 70*32),
			unhex("9317695d95b5a3b46e976b5a9cbfcfccb600accaddeda9ac867cc9669b862979")[0]},
		{"Bitcoin's block 100,000", merkle.Bitcoin(), append(merkle.Bitcoin().AppendLeaves(nil, coinbase), others...),
			displayed("f3e94742aca4b5ef85488dc37c06c3282295ffec960994b2c0d5ac2a25a95766")},
	} {
		t.Run(v.source, func(t *testing.T) { checkRoot(t, v.scheme, v.leaves, [32]byte(v.want), nil) })
	}
}
