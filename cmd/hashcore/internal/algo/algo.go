// Package algo lists the algorithms that the command offers, and the names that they go by.
package algo

import (
	"crypto"
	"hash"
	"strings"

	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
	"github.com/hashcore/hashcore/treehash"
)

// An Algorithm is one way to compute a file's digest. Compare algorithms by pointer.
type Algorithm struct {
	Name string // as given to -a
	Tag  string // as printed by --tag
	Size int    // of a digest, in bytes
	New  func() hash.Hash

	// LeafSize is set for a tree whose root does not depend on the length of the file.
	LeafSize int64
}

// The algorithms. Coreutils has no tag for the truncated forms of SHA-512, so they take shasum's.
var (
	SHA1       = &Algorithm{Name: "sha1", Tag: "SHA1", Size: sha1.Size, New: sha1.New}
	SHA224     = &Algorithm{Name: "sha224", Tag: "SHA224", Size: sha256.Size224, New: sha256.New224}
	SHA256     = &Algorithm{Name: "sha256", Tag: "SHA256", Size: sha256.Size, New: sha256.New}
	SHA384     = &Algorithm{Name: "sha384", Tag: "SHA384", Size: sha512.Size384, New: sha512.New384}
	SHA512     = &Algorithm{Name: "sha512", Tag: "SHA512", Size: sha512.Size, New: sha512.New}
	SHA512_224 = &Algorithm{Name: "sha512-224", Tag: "SHA512/224", Size: sha512.Size224, New: sha512.New512_224}
	SHA512_256 = &Algorithm{Name: "sha512-256", Tag: "SHA512/256", Size: sha512.Size256, New: sha512.New512_256}

	FSVerity       = &Algorithm{Name: "fs-verity", Tag: "FS-VERITY", Size: sha256.Size, New: treehash.NewFSVerity}
	FSVeritySHA512 = &Algorithm{Name: "fs-verity-sha512", Tag: "FS-VERITY-SHA512", Size: sha512.Size, New: newFSVeritySHA512}
	BitTorrentV2   = &Algorithm{Name: "bittorrent-v2", Tag: "BITTORRENT-V2", Size: sha256.Size, New: treehash.NewBitTorrentV2, LeafSize: 16 << 10}
	Glacier        = &Algorithm{Name: "glacier", Tag: "GLACIER", Size: sha256.Size, New: treehash.NewGlacier, LeafSize: 1 << 20}
)

// All holds every algorithm. Of two with the same digest size, the more common one comes first.
var All = []*Algorithm{SHA1, SHA224, SHA256, SHA384, SHA512, SHA512_224, SHA512_256, FSVerity, FSVeritySHA512, BitTorrentV2, Glacier}

func newFSVeritySHA512() hash.Hash {
	h, err := treehash.FSVerity{Hash: crypto.SHA512}.New()
	if err != nil {
		panic(err) // The parameters are fixed and valid.
	}
	return h
}

// LastLeafCouldBeNode reports whether a file of size bytes could have the same digest as a longer
// file. Glacier and BitTorrent v2 hash leaves and inner nodes alike, so a last leaf of 64 bytes
// cannot be told from the two child hashes of the data that it replaced.
func (a *Algorithm) LastLeafCouldBeNode(size int64) bool {
	return a.LeafSize > 0 && size%a.LeafSize == 2*sha256.Size
}

// otherSpellings turns the names that other tools use, in lower case, into ours.
var otherSpellings = strings.NewReplacer(
	"rsa-", "", // OpenSSL's signature aliases
	"sha2-", "sha", // OpenSSL 3
	"sha-", "sha", // FIPS 180-4
	"512/", "512-", // shasum, OpenSSL 3
	"512t", "512-", // FreeBSD
)

// ByName returns the algorithm with this name or tag, or nil if there is none.
func ByName(name string) *Algorithm {
	name = otherSpellings.Replace(strings.ToLower(name))
	for _, a := range All {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// BySize returns the first of candidates whose digests have size bytes, or nil if there is none.
func BySize(candidates []*Algorithm, size int) *Algorithm {
	for _, a := range candidates {
		if a.Size == size {
			return a
		}
	}
	return nil
}

// Names returns the names of all algorithms.
func Names() (names []string) {
	for _, a := range All {
		names = append(names, a.Name)
	}
	return names
}

// Constructors returns the New function of each of algorithms.
func Constructors(algorithms []*Algorithm) (constructors []func() hash.Hash) {
	for _, a := range algorithms {
		constructors = append(constructors, a.New)
	}
	return constructors
}
