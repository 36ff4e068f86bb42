package merkle_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/sha256"
)

// A transparency log grows. A client that remembers an earlier root asks for a proof that
// the log has only appended since then, and for a proof of its record at that earlier size.
func Example_transparencyLog() {
	scheme := merkle.RFC6962()
	tree, err := scheme.NewTree(scheme.AppendLeaves(nil, [][]byte{[]byte("r0"), []byte("r1")}))
	if err != nil {
		log.Fatal(err)
	}
	oldRoot, oldCount := tree.Root(), tree.Count() // The client saves these.

	if err := tree.Add(scheme.AppendLeaves(nil, [][]byte{[]byte("r2")})); err != nil {
		log.Fatal(err)
	}
	path, err := tree.ProveConsistency(oldCount, tree.Count())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", path)
	fmt.Println("appended only:", scheme.VerifyConsistency(oldRoot, oldCount, tree.Root(), tree.Count(), path))

	proof, err := tree.ProveAt(1, oldCount)
	if err != nil {
		log.Fatal(err)
	}
	proof.Leaf = [32]byte(scheme.AppendLeaves(nil, [][]byte{[]byte("r1")})) // The client hashes its own record.
	fmt.Println("r1 was included:", scheme.Verify(oldRoot, oldCount, proof))
	// Output:
	// 585a1e05526717505c5d89ea40947888a3ab2fd847b84a82aee7d740b974c2fa
	// appended only: true
	// r1 was included: true
}

// mixInLength returns the hash tree root of an SSZ list that has this root and length.
func mixInLength(root [32]byte, length uint64) [32]byte {
	var pair [64]byte
	copy(pair[:], root[:])
	binary.LittleEndian.PutUint64(pair[32:], length)
	return sha256.Sum256(pair[:])
}

// A beacon state has a list of validators, of which only a few change in each slot.
// A Tree hashes just the nodes above those.
func Example_beaconState() {
	const validatorLimit = 1 << 40
	// validatorRoot stands in for the hash tree root of a Validator container.
	validatorRoot := func(index, balance uint64) []byte {
		root := sha256.Sum256(fmt.Appendf(nil, "validator %d has %d", index, balance))
		return root[:]
	}
	var roots []byte
	for index := range uint64(1000) {
		roots = append(roots, validatorRoot(index, 32)...)
	}
	validators, err := merkle.SSZ(validatorLimit).NewTree(roots)
	if err != nil {
		log.Fatal(err)
	}

	// In one slot, two validators change and one joins.
	if err := validators.Set([]uint64{700, 5}, slices.Concat(validatorRoot(700, 31), validatorRoot(5, 33))); err != nil {
		log.Fatal(err)
	}
	if err := validators.Add(validatorRoot(1000, 32)); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", mixInLength(validators.Root(), validators.Count()))
	// Output: af0a995da2a3e402e788c8c8dd4c31a509d361372de467f3cfb2567af56c7feb
}

// A service follows Ethereum's deposit contract, whose tree has 32 levels. It saves its
// Builder, so that it need not replay every deposit when it starts again.
func Example_depositContract() {
	scheme := merkle.SSZ(1 << 32)
	deposits := scheme.NewBuilder()
	addDeposit := func(data string) {
		depositDataRoot := sha256.Sum256([]byte(data)) // stands in for the root of a DepositData
		if err := deposits.Add(depositDataRoot[:]); err != nil {
			log.Fatal(err)
		}
	}
	addDeposit("first")
	addDeposit("second")
	saved, err := deposits.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}

	// After a restart, this Builder accepts only a state of the same scheme.
	deposits = scheme.NewBuilder()
	if err := deposits.UnmarshalBinary(saved); err != nil {
		log.Fatal(err)
	}
	fmt.Println("resuming at deposit", deposits.Count())
	addDeposit("third")
	root, err := deposits.Root()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%x\n", mixInLength(root, deposits.Count()))
	// Output:
	// resuming at deposit 2
	// 5fb42d243c1041b7fa953bf5709b3e9d83d02fb5a93ad4e52b482a630491bd8f
}

// checkTransaction is a light client's check that tx, serialized without its witness, has
// the given index in the block whose header has this root.
func checkTransaction(root [32]byte, tx []byte, index uint64, path []byte) error {
	// Bitcoin hashes transactions and pairs of nodes alike, so 64 bytes could be a pair.
	if len(tx) == 64 {
		return errors.New("a transaction of 64 bytes could be an inner node")
	}
	// The header has no count, so use the largest that the path allows. If the path is
	// absurdly long, the shift gives 0, and nothing verifies.
	count := uint64(1) << (len(path) / 32)
	scheme := merkle.Bitcoin()
	txid := scheme.AppendLeaves(nil, [][]byte{tx})
	if !scheme.Verify(root, count, merkle.Proof{Index: index, Leaf: [32]byte(txid), Path: path}) {
		return errors.New("the proof is wrong")
	}
	return nil
}

// A Bitcoin light client has only block headers. A full node, which it does not trust,
// sends it a transaction with its index and its path.
func Example_bitcoinLightClient() {
	txs := [][]byte{[]byte("coinbase"), []byte("first payment"), []byte("second payment")}
	txids := merkle.Bitcoin().AppendLeaves(nil, txs)
	block, err := merkle.Bitcoin().NewTree(txids)
	if err != nil {
		log.Fatal(err)
	}
	root := block.Root() // The client takes this from the header.

	last, err := block.Prove(2)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("at index 2:", checkTransaction(root, txs[2], 2, last.Path))
	fmt.Println("at index 3:", checkTransaction(root, txs[2], 3, last.Path))

	// The first two txids, offered as one transaction with a shorter path, reach the root.
	first, err := block.Prove(0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("two txids:", checkTransaction(root, txids[:64], 0, first.Path[32:]))
	// Output:
	// at index 2: <nil>
	// at index 3: the proof is wrong
	// two txids: a transaction of 64 bytes could be an inner node
}
