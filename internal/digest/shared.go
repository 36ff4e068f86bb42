package digest

import "bytes"

// SharesState reports whether the two hashes of p are really one, so that their factory
// would mix the input of different messages. It may write a byte to the first hash to
// find out, since comparing the two with == would miss one hash inside two wrappers.
func (p HashPair) SharesState() bool {
	if first, second := Own(p[0]), Own(p[1]); first != nil && second != nil {
		return first == second
	}
	before := bytes.Clone(p[1].Sum(nil))
	p[0].Write([]byte{1})
	return !bytes.Equal(before, p[1].Sum(nil))
}
