package rows

import (
	"crypto"
	stdsha1 "crypto/sha1"
	stdsha256 "crypto/sha256"
	stdsha512 "crypto/sha512"
	"hash"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// A Family holds the calls of one of the packages sha1, sha256 and sha512.
type Family struct {
	Hash            crypto.Hash
	newHash, newStd func() hash.Hash
	appendBatch     func(dst []byte, prefix hash.Hash, msgs [][]byte) []byte
	appendParts     func(dst []byte, prefix hash.Hash, parts ...[][]byte) []byte
	appendChunks    func(dst []byte, prefix hash.Hash, src []byte, size int) []byte
	writeBatch      func(hs []hash.Hash, chunks [][]byte)
}

var (
	sha1Family   = Family{crypto.SHA1, sha1.New, stdsha1.New, sha1.AppendBatch, sha1.AppendBatchParts, sha1.AppendChunks, sha1.WriteBatch}
	sha256Family = Family{crypto.SHA256, sha256.New, stdsha256.New, sha256.AppendBatch, sha256.AppendBatchParts, sha256.AppendChunks, sha256.WriteBatch}
	sha512Family = Family{crypto.SHA512, sha512.New, stdsha512.New, sha512.AppendBatch, sha512.AppendBatchParts, sha512.AppendChunks, sha512.WriteBatch}

	// Families is indexed by kernel.Family.
	Families = []Family{sha1Family, sha256Family, sha512Family}
)

// sums returns three ways to hash each message: a loop of the standard
// one-shot, a loop of ours, and our batch. The loops are written out so that
// they make direct calls, as a program would.
func (f Family) sums(msgs [][]byte) (std, ours, batch Side) {
	switch f.Hash {
	case crypto.SHA1:
		d := make([][sha1.Size]byte, len(msgs))
		return sides(digest.Flatten(d), func() {
			for i, m := range msgs {
				d[i] = stdsha1.Sum(m)
			}
		}, func() {
			for i, m := range msgs {
				d[i] = sha1.Sum(m)
			}
		}, func() { sha1.SumBatch(d, msgs) })
	case crypto.SHA256:
		d := make([][sha256.Size]byte, len(msgs))
		return sides(digest.Flatten(d), func() {
			for i, m := range msgs {
				d[i] = stdsha256.Sum256(m)
			}
		}, func() {
			for i, m := range msgs {
				d[i] = sha256.Sum256(m)
			}
		}, func() { sha256.Sum256Batch(d, msgs) })
	}
	d := make([][sha512.Size]byte, len(msgs))
	return sides(digest.Flatten(d), func() {
		for i, m := range msgs {
			d[i] = stdsha512.Sum512(m)
		}
	}, func() {
		for i, m := range msgs {
			d[i] = sha512.Sum512(m)
		}
	}, func() { sha512.Sum512Batch(d, msgs) })
}

// sides returns a Side for each of three functions that leave their results in out.
func sides(out []byte, x, y, z func()) (_, _, _ Side) {
	return harness.Repeat(out, x), harness.Repeat(out, y), harness.Repeat(out, z)
}

// OneShot returns the case that hashes one message of size bytes.
func (f Family) OneShot(size int) Case {
	msgs := messages(size)
	std, ours, _ := f.sums(msgs)
	return f.withPeers(msgs, std, ours)
}

// batch returns the case that hashes msgs in one call.
func (f Family) batch(msgs [][]byte) Case {
	std, _, batch := f.sums(msgs)
	return f.withPeers(msgs, std, batch)
}

// withPeers is onMessages for work that other libraries can do too.
func (f Family) withPeers(msgs [][]byte, baseline, ours Side) Case {
	c := onMessages(msgs, baseline, ours)
	c.Work = harness.Work{Job: harness.HashEach, Hash: f.Hash, Msgs: msgs}
	return c
}

// output returns room for a digest of each message.
func (f Family) output(msgs [][]byte) []byte { return make([]byte, len(msgs)*f.Hash.Size()) }
