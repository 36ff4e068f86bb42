package treehash_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/treehash"
)

func TestJoinGlacier(t *testing.T) {
	sizes := []int{0, 1, MiB, 2*MiB + 1, 6 * MiB, 10*MiB + 5}
	if testing.Short() {
		sizes = sizes[:4]
	}
	data := randomBytes(slices.Max(sizes))
	for _, size := range sizes {
		want := referenceGlacier(data[:size])
		for _, partSize := range []int{MiB, 2 * MiB, 4 * MiB} {
			var parts []byte
			for part := range slices.Chunk(data[:size], partSize) {
				parts = append(parts, referenceGlacier(part)...)
			}
			before := slices.Clone(parts)
			if got, err := treehash.JoinGlacier(parts); !bytes.Equal(got[:], want) || err != nil || !bytes.Equal(parts, before) {
				t.Errorf("%d bytes in parts of %d: got %x, %v; want %x", size, partSize, got, err, want)
			}
		}
	}
	for _, length := range []int{1, 31, 33, 65} {
		_, err := treehash.JoinGlacier(data[:length])
		wantError(t, err, "not a multiple of 32")
	}
}

// This is why the documentation tells callers to compare the size too.
func TestOnlyFSVerityFixesTheSize(t *testing.T) {
	eachFormat(t, func(t *testing.T, f format) {
		file := randomBytes(2 * f.chunkSize)
		h := f.new()
		h.Write(slices.Concat(sum(file[:f.chunkSize]), sum(file[f.chunkSize:])))
		isVerity := f.name == "fs-verity" || f.name == "fs-verity-salted-sha512"
		if same := bytes.Equal(h.Sum(nil), f.reference(file)); same == isVerity {
			t.Errorf("a file of the two child hashes has the same digest: %v", same)
		}
	})
}
