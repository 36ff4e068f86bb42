package digest

import (
	"bytes"
	"hash"
)

// CheckFactory returns the first two hashes from newHash. If newHash cannot give each message
// a hash of its own, fault says why, in words that follow its name. The first hash may have
// taken a byte.
func CheckFactory(newHash func() hash.Hash) (p HashPair, fault string) {
	if newHash == nil {
		return p, "is nil"
	}
	switch p = (HashPair{newHash(), newHash()}); {
	case p[0] == nil || p[1] == nil:
		return p, "returns nil"
	case p.sharesState():
		return p, "returns the same hash each time"
	}
	return p, ""
}

// sharesState reports whether the two hashes of p are really one, so that their factory
// would mix the input of different messages. It may write a byte to the first hash to
// find out, since comparing the two with == would miss one hash inside two wrappers.
func (p HashPair) sharesState() bool {
	if first, second := Own(p[0]), Own(p[1]); first != nil && second != nil {
		return first == second
	}
	before := bytes.Clone(p[1].Sum(nil))
	p[0].Write([]byte{1})
	return !bytes.Equal(before, p[1].Sum(nil))
}
