package merkle_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"

	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/sha256"
)

var records = [][]byte{[]byte("a"), []byte("b"), []byte("c"), []byte("d"), []byte("e")}

// A log proves that it holds a record. The client needs only the root and the
// count, from a source that it trusts.
func Example() {
	scheme := merkle.RFC6962()
	tree, err := scheme.NewTree(scheme.AppendLeaves(nil, records))
	if err != nil {
		log.Fatal(err)
	}
	root, count := tree.Root(), uint64(len(records))
	proof, err := tree.Prove(2)
	if err != nil {
		log.Fatal(err)
	}

	// The client has the record, and takes only the index and the path from the log.
	for _, record := range []string{"c", "x"} {
		fmt.Println(record, scheme.VerifyRecord(root, count, proof.Index, []byte(record), proof.Path))
	}
	// Output:
	// c true
	// x false
}

func ExampleBuilder() {
	scheme := merkle.RFC6962()
	builder := scheme.NewBuilder()
	for _, arrived := range [][][]byte{nil, records[:2], records[2:]} {
		if err := builder.Add(scheme.AppendLeaves(nil, arrived)); err != nil {
			log.Fatal(err)
		}
		root, err := builder.Root()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.8x\n", root)
	}
	// Output:
	// e3b0c44298fc1c14
	// b137985ff484fb60
	// fe14a5426fbd70c0
}

// The hash tree root of a List[uint64, 1024]. Four values fill a chunk, so the
// limit is 256 chunks; but the length that is mixed in counts values.
func ExampleSSZ() {
	values := []uint64{1, 2, 3, 4, 5}
	chunks := make([]byte, (len(values)+3)/4*32)
	for i, v := range values {
		binary.LittleEndian.PutUint64(chunks[8*i:], v)
	}
	root, err := merkle.SSZ(256).Root(chunks)
	if err != nil {
		log.Fatal(err)
	}
	var length [32]byte
	binary.LittleEndian.PutUint64(length[:], uint64(len(values)))
	fmt.Printf("%x\n", sha256.Sum256(append(root[:], length[:]...)))
	// Output: aafba89dc9439152ce085c3a18ebaa9a2f38d405a6438557799db77d0c4ea345
}

// Repeating the last of an odd number of transactions does not change the root.
func ExampleBitcoin() {
	scheme := merkle.Bitcoin()
	txids := scheme.AppendLeaves(nil, records)
	honest, err := scheme.Root(txids)
	if err != nil {
		log.Fatal(err)
	}
	forged, err := scheme.Root(append(txids, txids[4*32:]...))
	fmt.Println(forged == honest, errors.Is(err, merkle.ErrMutated))
	// Output: true true
}

// A verifier of many records hashes them into leaves itself, and checks the proofs together.
func ExampleScheme_VerifyBatch() {
	scheme := merkle.RFC6962()
	tree, err := scheme.NewTree(scheme.AppendLeaves(nil, records))
	if err != nil {
		log.Fatal(err)
	}
	proofs := make([]merkle.Proof, len(records))
	for i := range proofs {
		if proofs[i], err = tree.Prove(uint64(i)); err != nil {
			log.Fatal(err)
		}
	}
	proofs[3].Path = proofs[3].Path[:40]

	leaves := scheme.AppendLeaves(nil, records)
	for i := range proofs {
		proofs[i].Leaf = [32]byte(leaves[32*i:])
	}
	ok := make([]bool, len(proofs))
	all := scheme.VerifyBatch(ok, tree.Root(), uint64(len(records)), proofs)
	fmt.Println(all, ok)
	// Output: false [true true true false true]
}
