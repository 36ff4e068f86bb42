// Package algo lists the digests that the command offers and the names they go by.
package algo

import (
	"hash"
	"strings"

	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// An Algorithm is one digest. Compare algorithms by pointer.
type Algorithm struct {
	Name       string // as given to -a
	Tag        string // as printed by --tag
	Size       int    // of a digest, in bytes
	New        func() hash.Hash
	WriteBatch func(hs []hash.Hash, chunks [][]byte)
}

// The seven algorithms. Coreutils has no tag for the last two, so they take shasum's.
var (
	SHA1       = &Algorithm{"sha1", "SHA1", sha1.Size, sha1.New, sha1.WriteBatch}
	SHA224     = &Algorithm{"sha224", "SHA224", sha256.Size224, sha256.New224, sha256.WriteBatch}
	SHA256     = &Algorithm{"sha256", "SHA256", sha256.Size, sha256.New, sha256.WriteBatch}
	SHA384     = &Algorithm{"sha384", "SHA384", sha512.Size384, sha512.New384, sha512.WriteBatch}
	SHA512     = &Algorithm{"sha512", "SHA512", sha512.Size, sha512.New, sha512.WriteBatch}
	SHA512_224 = &Algorithm{"sha512-224", "SHA512/224", sha512.Size224, sha512.New512_224, sha512.WriteBatch}
	SHA512_256 = &Algorithm{"sha512-256", "SHA512/256", sha512.Size256, sha512.New512_256, sha512.WriteBatch}
)

// All holds every algorithm. Of two with the same size, the commoner comes first.
var All = []*Algorithm{SHA1, SHA224, SHA256, SHA384, SHA512, SHA512_224, SHA512_256}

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

// BySize returns the commonest algorithm whose digests have size bytes, or nil.
func BySize(size int) *Algorithm {
	for _, a := range All {
		if a.Size == size {
			return a
		}
	}
	return nil
}

// Names returns the names of all algorithms, for messages.
func Names() string {
	names := make([]string, len(All))
	for i, a := range All {
		names[i] = a.Name
	}
	return strings.Join(names, ", ")
}
