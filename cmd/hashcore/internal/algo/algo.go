// Package algo lists the digests that the command offers and the names they go by.
package algo

import (
	"hash"
	"strings"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
	"github.com/hashcore/hashcore/treehash"
)

// An Algorithm is one digest. Compare algorithms by pointer.
type Algorithm struct {
	Name string // as given to -a
	Tag  string // as printed by --tag
	Size int    // of a digest, in bytes
	New  func() hash.Hash

	WriteBatch func(hs []hash.Hash, chunks [][]byte)

	isTree bool
	kernel kernel.Algorithm
}

// Coreutils has no tag for the truncated forms of SHA-512, so they take shasum's.
var (
	SHA1       = plain("sha1", "SHA1", sha1.Size, sha1.New, sha1.WriteBatch, kernel.SHA1)
	SHA224     = plain("sha224", "SHA224", sha256.Size224, sha256.New224, sha256.WriteBatch, kernel.SHA224)
	SHA256     = plain("sha256", "SHA256", sha256.Size, sha256.New, sha256.WriteBatch, kernel.SHA256)
	SHA384     = plain("sha384", "SHA384", sha512.Size384, sha512.New384, sha512.WriteBatch, kernel.SHA384)
	SHA512     = plain("sha512", "SHA512", sha512.Size, sha512.New, sha512.WriteBatch, kernel.SHA512)
	SHA512_224 = plain("sha512-224", "SHA512/224", sha512.Size224, sha512.New512_224, sha512.WriteBatch, kernel.SHA512_224)
	SHA512_256 = plain("sha512-256", "SHA512/256", sha512.Size256, sha512.New512_256, sha512.WriteBatch, kernel.SHA512_256)

	FSVerity     = tree("fs-verity", treehash.NewFSVerity)
	BitTorrentV2 = tree("bittorrent-v2", treehash.NewBitTorrentV2)
	Glacier      = tree("glacier", treehash.NewGlacier)
)

// All holds every algorithm. Of two with the same size, the commoner comes first.
var All = []*Algorithm{SHA1, SHA224, SHA256, SHA384, SHA512, SHA512_224, SHA512_256, FSVerity, BitTorrentV2, Glacier}

func plain(name, tag string, size int, newHash func() hash.Hash, write func([]hash.Hash, [][]byte), k kernel.Algorithm) *Algorithm {
	return &Algorithm{Name: name, Tag: tag, Size: size, New: newHash, WriteBatch: write, kernel: k}
}

func tree(name string, newHash func() hash.Hash) *Algorithm {
	a := plain(name, strings.ToUpper(name), sha256.Size, newHash, sha256.WriteBatch, kernel.SHA256)
	a.isTree = true
	return a
}

// IsTree reports whether a fills the lanes with one file, where the others need several.
func (a *Algorithm) IsTree() bool { return a.isTree }

// Lanes returns how many messages one core can hash at once with the widest of these algorithms.
func Lanes(among []*Algorithm) (lanes int) {
	for _, a := range among {
		lanes = max(lanes, a.kernel.Lanes())
	}
	return lanes
}

// respell turns other tools' lower-cased spellings into ours.
var respell = strings.NewReplacer(
	"rsa-", "", // OpenSSL's signature aliases
	"sha2-", "sha", // OpenSSL 3
	"sha-", "sha", // FIPS 180-4
	"512/", "512-", // shasum, OpenSSL 3
	"512t", "512-", // FreeBSD
)

// ByName returns the algorithm with this name or tag, or nil.
func ByName(name string) *Algorithm {
	name = respell.Replace(strings.ToLower(name))
	for _, a := range All {
		if a.Name == name {
			return a
		}
	}
	return nil
}

// BySize returns the first of these algorithms whose digests have size bytes, or nil.
func BySize(among []*Algorithm, size int) *Algorithm {
	for _, a := range among {
		if a.Size == size {
			return a
		}
	}
	return nil
}

// Names returns the names of all algorithms.
func Names() []string {
	names := make([]string, len(All))
	for i, a := range All {
		names[i] = a.Name
	}
	return names
}
