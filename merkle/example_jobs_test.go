package merkle_test

import (
	"encoding/binary"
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
	fmt.Println("r1 was included:", scheme.VerifyRecord(oldRoot, oldCount, 1, []byte("r1"), proof.Path))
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

// A Bitcoin light client has only block headers. A full node, which it does not trust,
// sends it a transaction with its index and its path, and the block's first transaction,
// the coinbase, with its path.
func Example_bitcoinLightClient() {
	scheme := merkle.Bitcoin()
	txs := [][]byte{[]byte("coinbase"), []byte("first payment"), []byte("second payment")}
	txids := scheme.AppendLeaves(nil, txs)
	block, err := scheme.NewTree(txids)
	if err != nil {
		log.Fatal(err)
	}
	first, err := block.Prove(0)
	if err != nil {
		log.Fatal(err)
	}
	last, err := block.Prove(2)
	if err != nil {
		log.Fatal(err)
	}

	// The client takes the root from the header. That has no count, so it uses the largest
	// that the coinbase's path allows. If the path is absurdly long, the shift gives 0, and
	// nothing verifies.
	root, count := block.Root(), uint64(1)<<(len(first.Path)/32)
	if !scheme.VerifyRecord(root, count, 0, txs[0], first.Path) {
		log.Fatal("the coinbase is not in the block")
	}
	fmt.Println("at index 2:", scheme.VerifyRecord(root, count, 2, txs[2], last.Path))
	fmt.Println("at index 3:", scheme.VerifyRecord(root, count, 3, txs[2], last.Path))

	// The first two txids, offered as one transaction with a shorter path, hash to the root.
	fmt.Println("two txids:", scheme.VerifyRecord(root, count/2, 0, txids[:64], first.Path[32:]))
	// Output:
	// at index 2: true
	// at index 3: false
	// two txids: false
}
