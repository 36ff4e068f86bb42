package sha256_test

import (
	"fmt"
	"hash"
	"log"

	"github.com/hashcore/hashcore/sha256"
)

func ExampleSum256() {
	fmt.Printf("%x\n", sha256.Sum256([]byte("abc")))
	// Output: ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
}

func ExampleSum256Batch() {
	msgs := [][]byte{[]byte("abc"), nil}
	sums := make([][sha256.Size]byte, len(msgs))
	sha256.Sum256Batch(sums, msgs)
	fmt.Printf("%x\n%x\n", sums[0], sums[1])
	// Output:
	// ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad
	// e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855
}

// A Merkle root over a power of two of leaves, computed in place.
func ExampleSumPairs() {
	leaves := [][]byte{[]byte("a"), []byte("b"), []byte("c"), []byte("d")}
	layer := sha256.AppendBatch(nil, sha256.New(), leaves)
	for len(layer) > sha256.Size {
		if err := sha256.SumPairs(layer, layer); err != nil {
			log.Fatal(err)
		}
		layer = layer[:len(layer)/2]
	}
	fmt.Printf("%x\n", layer)
	// Output: 14ede5e8e97ad9372327728f5099b95604a39593cac3bd38a343ad76205213e7
}

// The root of an RFC 6962 log, where a leaf is hashed after the byte 0 and a
// node after the byte 1.
func ExampleAppendBatch() {
	leaf, node := sha256.New(), sha256.New()
	leaf.Write([]byte{0})
	node.Write([]byte{1})

	entries := [][]byte{[]byte("a"), []byte("b"), []byte("c"), []byte("d"), []byte("e")}
	layer := sha256.AppendBatch(nil, leaf, entries)
	for len(layer) > sha256.Size {
		var pairs [][]byte
		for ; len(layer) >= 2*sha256.Size; layer = layer[2*sha256.Size:] {
			pairs = append(pairs, layer[:2*sha256.Size])
		}
		// A hash without a sibling moves up as it is.
		layer = append(sha256.AppendBatch(nil, node, pairs), layer...)
	}
	fmt.Printf("%x\n", layer)
	// Output: fe14a5426fbd70c0fa73f52342afed0da0bd23c4838662ccf6b88a3070ead97b
}

func ExampleWriteBatch() {
	streams := []hash.Hash{sha256.New(), sha256.New()}
	sha256.WriteBatch(streams, [][]byte{[]byte("a"), []byte("ab")})
	sha256.WriteBatch(streams, [][]byte{[]byte("bc"), []byte("c")})
	fmt.Printf("%.8x %.8x\n", streams[0].Sum(nil), streams[1].Sum(nil))
	// Output: ba7816bf8f01cfea ba7816bf8f01cfea
}
