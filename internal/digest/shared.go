package digest

import "bytes"

// SharesState reports whether the two hashes of p are really one, so that their factory
// would mix the input of different messages. It writes a byte to the first hash to find
// out, since comparing the two with == would miss one hash inside two wrappers.
func (p HashPair) SharesState() bool {
	before := bytes.Clone(p[1].Sum(nil))
	p[0].Write([]byte{1})
	return !bytes.Equal(before, p[1].Sum(nil))
}
