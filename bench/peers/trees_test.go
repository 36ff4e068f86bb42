package main

import (
	"bytes"
	"crypto"
	"fmt"
	"io"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/transparency-dev/merkle/proof"
	"github.com/transparency-dev/merkle/rfc6962"
	"github.com/transparency-dev/merkle/testonly"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/merkle"
	"github.com/hashcore/hashcore/treehash"
)

// maxCount is more than twice the number of leaves that merkle hashes together.
const maxCount = 2100

// growLog adds records of many lengths to a peer's log. After each, it calls compare
// with our tree and the indices of the proofs to compare.
func growLog(add func(record []byte), compare func(count int, tree *merkle.Tree, indices []int)) {
	s, data := merkle.RFC6962(), randomBytes(maxCount+200)
	tree := harness.Must(s.NewTree(nil))
	for count := 1; count <= maxCount; count++ {
		record := data[count:][:count%200]
		add(record)
		harness.Check(tree.Add(s.AppendLeaves(nil, [][]byte{record})))
		var indices []int
		for i := count - 1; i >= 0; i -= 1 + count/64*13 {
			indices = append(indices, i)
		}
		compare(count, tree, indices)
	}
}

func TestTransparencyDev(t *testing.T) {
	theirs := testonly.New(rfc6962.DefaultHasher)
	if root := harness.Must(merkle.RFC6962().Root(nil)); !bytes.Equal(root[:], theirs.Hash()) {
		t.Error("the empty roots differ")
	}
	growLog(func(record []byte) { theirs.AppendData(record) }, func(count int, ours *merkle.Tree, indices []int) {
		root, size := ours.Root(), uint64(count)
		if !bytes.Equal(root[:], theirs.Hash()) {
			t.Fatalf("the roots of %d records differ", count)
		}
		for _, i := range indices {
			p := harness.Must(ours.Prove(uint64(i)))
			if !bytes.Equal(p.Path, slices.Concat(harness.Must(theirs.InclusionProof(p.Index, size))...)) {
				t.Fatalf("the proofs of %d in %d differ", i, count)
			}
			// A path may suit a neighbouring count too. The verdicts must agree.
			for _, claimed := range []uint64{size, size - 1, size + 1, 2 * size} {
				err := proof.VerifyInclusion(rfc6962.DefaultHasher, p.Index, claimed, p.Leaf[:], split(p.Path, 32), root[:])
				if got := merkle.RFC6962().Verify(root, claimed, p); got != (err == nil) || claimed == size && !got {
					t.Fatalf("%d in %d, as if in %d: we say %v, they say %v", i, count, claimed, got, err)
				}
			}
		}
	})
}

func TestTransparencyDevAtEveryPairOfSizes(t *testing.T) {
	const size = 300
	s, leaves := merkle.RFC6962(), randomBytes(32*size)
	theirs, ours := testonly.New(rfc6962.DefaultHasher), harness.Must(s.NewTree(leaves))
	theirs.Append(split(leaves, 32)...)
	for count := range uint64(size + 1) {
		root := harness.Must(ours.RootAt(count))
		if !bytes.Equal(root[:], theirs.HashAt(count)) {
			t.Fatalf("the roots at %d leaves differ", count)
		}
		for index := range count {
			if !bytes.Equal(harness.Must(ours.ProveAt(index, count)).Path, slices.Concat(harness.Must(theirs.InclusionProof(index, count))...)) {
				t.Fatalf("the proofs of %d in %d differ", index, count)
			}
		}
		for oldCount := range count + 1 {
			oldRoot, path := harness.Must(ours.RootAt(oldCount)), harness.Must(ours.ProveConsistency(oldCount, count))
			if !bytes.Equal(path, slices.Concat(harness.Must(theirs.ConsistencyProof(oldCount, count))...)) {
				t.Fatalf("the consistency proofs from %d to %d differ", oldCount, count)
			}
			// A path may suit other counts too, so the verdicts must agree on those. For an old
			// count of 0, only we check that the old root is the empty tree's.
			for _, claimed := range [][2]uint64{{oldCount, count}, {oldCount + 1, count}, {max(oldCount, 2) - 1, count}, {oldCount, count + 1}, {oldCount, count - 1}} {
				err := proof.VerifyConsistency(rfc6962.DefaultHasher, claimed[0], claimed[1], split(path, 32), oldRoot[:], root[:])
				got := s.VerifyConsistency(oldRoot, claimed[0], root, claimed[1], path)
				if got != (err == nil) || claimed == [2]uint64{oldCount, count} && !got {
					t.Fatalf("from %d to %d, as if for %d: we say %v, they say %v", oldCount, count, claimed, got, err)
				}
			}
		}
	}
}

func TestTlog(t *testing.T) {
	var stored []tlog.Hash
	var records int64
	reader := tlog.HashReaderFunc(func(indices []int64) (hashes []tlog.Hash, _ error) {
		for _, i := range indices {
			hashes = append(hashes, stored[i])
		}
		return hashes, nil
	})
	growLog(func(record []byte) {
		stored = append(stored, harness.Must(tlog.StoredHashes(records, record, reader))...)
		records++
	}, func(count int, ours *merkle.Tree, indices []int) {
		if ours.Root() != harness.Must(tlog.TreeHash(records, reader)) {
			t.Fatalf("the roots of %d records differ", count)
		}
		for _, i := range indices {
			var path []byte
			for _, node := range harness.Must(tlog.ProveRecord(records, int64(i), reader)) {
				path = append(path, node[:]...)
			}
			if !bytes.Equal(harness.Must(ours.Prove(uint64(i))).Path, path) {
				t.Fatalf("the proofs of %d in %d differ", i, count)
			}
		}
	})
}

func TestGohashtree(t *testing.T) {
	all := randomBytes(32 * maxCount)
	for count := 1; count <= maxCount; count++ {
		leaves := all[:32*count]
		for limit, height := range map[uint64]int{0: bits.Len(uint(count - 1)), maxCount: 12, 1 << 40: 40} {
			if harness.Must(merkle.SSZ(limit).Root(leaves)) != newHashtreeRoot(split(leaves, 32), height).compute() {
				t.Fatalf("the roots of %d chunks under the limit %d differ", count, limit)
			}
		}
	}
}

// needFSVerityTool skips the test if the tool is missing, except in CI, where that is a failure.
func needFSVerityTool(t *testing.T) {
	if _, err := exec.LookPath("fsverity"); err != nil {
		if os.Getenv("CI") == "" {
			t.Skip("needs Debian's package fsverity")
		}
		t.Fatal(err)
	}
}

func TestFSVerityToolWithParameters(t *testing.T) {
	needFSVerityTool(t)
	data, dir := randomBytes(4<<20+1), t.TempDir()
	var names []string
	sizes := []int{0, 1, 1024, 16<<10 + 1, 64 << 10, 64<<10 + 1, 256<<10 + 1, 1 << 20, len(data)}
	for _, size := range sizes {
		names = append(names, filepath.Join(dir, fmt.Sprint(size)))
		harness.Check(os.WriteFile(names[len(names)-1], data[:size], 0o600))
	}
	for hashName, algorithm := range map[string]crypto.Hash{"sha256": crypto.SHA256, "sha512": crypto.SHA512} {
		for blockSize := 1 << 10; blockSize <= 64<<10; blockSize *= 2 {
			for _, salt := range [][]byte{nil, {0}, data[:7], data[:32]} {
				var got []byte
				for _, size := range sizes {
					h := harness.Must(treehash.FSVerity{Hash: algorithm, BlockSize: blockSize, Salt: salt}.New())
					h.Write(data[:size])
					got = fmt.Appendf(got, "%x\n", h.Sum(nil))
				}
				args := []string{"digest", "--compact", "--hash-alg=" + hashName, fmt.Sprint("--block-size=", blockSize), fmt.Sprintf("--salt=%x", salt)}
				if want := harness.Must(exec.Command("fsverity", append(args, names...)...).Output()); !bytes.Equal(got, want) {
					t.Errorf("%v: got\n%swant\n%s", args, got, want)
				}
			}
		}
	}
}

func TestFSVerityTool(t *testing.T) {
	needFSVerityTool(t)
	const block = 4096
	data, name := randomBytes((128*128+1)*block+1), filepath.Join(t.TempDir(), "file")
	f := harness.Must(os.Create(name))
	defer f.Close()
	harness.Must(f.Write(data))
	// The file is truncated step by step, to sizes around each level, merge, buffer and block.
	for _, edge := range []int{len(data) - 1, 128 * 128 * block, 2048 * block, 1024 * block, 129 * block, 128 * block, 64 * block, 2 * block, block, 64, 1} {
		for size := edge + 1; size >= edge-1; size-- {
			harness.Check(f.Truncate(int64(size)))
			harness.Must(f.Seek(0, io.SeekStart))
			h := treehash.NewFSVerity()
			harness.Must(io.Copy(h, f))
			got, want := fmt.Sprintf("sha256:%x %s\n", h.Sum(nil), name), harness.Must(exec.Command("fsverity", "digest", name).Output())
			if got != string(want) {
				t.Errorf("%d bytes: got %s, want %s", size, got, want)
			}
		}
	}
}

// randomBytes returns the same n bytes on every call.
func randomBytes(n int) []byte {
	data := make([]byte, n)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// split cuts data into slices of size bytes.
func split(data []byte, size int) [][]byte { return slices.Collect(slices.Chunk(data, size)) }
