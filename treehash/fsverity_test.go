package treehash_test

import (
	"crypto"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/treehash"
)

// bench/peers compares the same parameters with the fsverity tool.
func TestFSVerityParameters(t *testing.T) {
	file := randomBytes(4*MiB + 1)
	if testing.Short() {
		file = file[:70*KiB]
	}
	for _, algorithm := range []crypto.Hash{crypto.SHA256, crypto.SHA512} {
		for blockSize := KiB; blockSize <= 64*KiB; blockSize *= 2 {
			arity := blockSize / algorithm.Size()
			for _, saltSize := range []int{0, 1, 32} {
				p := treehash.FSVerity{Hash: algorithm, BlockSize: blockSize, Salt: file[:saltSize]}
				h, written := must(p.New()), 0
				if h.Size() != algorithm.Size() || h.BlockSize() != blockSize {
					t.Errorf("%v: Size, BlockSize = %d, %d", p, h.Size(), h.BlockSize())
				}
				for _, blocks := range []int{0, 1, 2, arity, arity * arity} {
					for extra := 0; extra < 2 && blocks <= (len(file)-1)/blockSize; extra++ {
						size := blocks*blockSize + extra
						h.Write(file[written:size])
						checkSum(t, h, referenceFSVerity(p, file[:size]), p, size)
						written = size
					}
				}
			}
		}
	}
}

// With sixteen nodes in a block, a small file has many levels and many merges.
func TestFSVerityWithManyLevels(t *testing.T) {
	p := treehash.FSVerity{Hash: crypto.SHA512, BlockSize: KiB, Salt: []byte{7}}
	blockCounts := []int{15, 16, 17, 63, 255, 256, 257, 511, 512, 513, 575, 1023, 4095, 4096, 4097, 4096 + 511}
	if testing.Short() {
		blockCounts = blockCounts[:7]
	}
	file, want := randomBytes(slices.Max(blockCounts)*KiB), map[int][]byte{}
	for _, blocks := range blockCounts {
		want[blocks] = referenceFSVerity(p, file[:blocks*KiB])
	}
	hashtest.EachPlan(t, func(t *testing.T) {
		h, written := must(p.New()), 0
		for _, blocks := range blockCounts {
			h.Write(file[written : blocks*KiB])
			checkSum(t, h, want[blocks], blocks, "blocks")
			written = blocks * KiB
		}
	})
}

func TestFSVerityDefaults(t *testing.T) {
	file := randomBytes(10_000)
	for _, p := range []treehash.FSVerity{{}, {Hash: crypto.SHA256}, {BlockSize: 4096}, {Salt: []byte{}}} {
		h := must(p.New())
		h.Write(file)
		checkSum(t, h, referenceDefaultFSVerity(file), p)
	}
}

func TestFSVerityCopiesTheSalt(t *testing.T) {
	p := treehash.FSVerity{Hash: crypto.SHA256, BlockSize: KiB, Salt: []byte("salt")}
	h, want := must(p.New()), referenceFSVerity(p, []byte("file"))
	clear(p.Salt)
	h.Reset()
	h.Write([]byte("file"))
	checkSum(t, h, want)
}

func TestFSVerityRefusesBadParameters(t *testing.T) {
	for cause, p := range map[string]treehash.FSVerity{
		"SHA-256 or SHA-512, not SHA-1":       {Hash: crypto.SHA1},
		"SHA-256 or SHA-512, not SHA-512/256": {Hash: crypto.SHA512_256},
		"SHA-256 or SHA-512, not unknown":     {Hash: 1000},
		"65536, not 512":                      {BlockSize: 512},
		"65536, not 131072":                   {BlockSize: 128 * KiB},
		"65536, not 3072":                     {BlockSize: 3 * KiB},
		"65536, not -4096":                    {BlockSize: -4096},
		"at most 32 bytes, not 33":            {Salt: make([]byte, 33)},
	} {
		h, err := p.New()
		if wantError(t, err, cause); h != nil {
			t.Errorf("%v gives a hash", p)
		}
	}
}
