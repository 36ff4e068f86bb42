package digest

import (
	"encoding/binary"
	"errors"

	"github.com/hashcore/hashcore/internal/kernel"
)

// MarshalBinary makes room for the largest state, because the result can stay on the
// caller's stack only if its capacity is a constant.
func (d *Digest) MarshalBinary() ([]byte, error) {
	return d.AppendBinary(make([]byte, 0, kernel.MaxMarshaledSize))
}

func (d *Digest) AppendBinary(b []byte) ([]byte, error) {
	b, out := Extend(b, d.alg.MarshaledSize())
	d.alg.Marshal(out, &d.state, d.block[:d.bufferedLength()], d.length)
	return b, nil
}

func (d *Digest) UnmarshalBinary(b []byte) error {
	if len(b) < kernel.IdentifierSize || string(b[:kernel.IdentifierSize]) != d.alg.Identifier() {
		return errIdentifier[d.alg.Family()]
	}
	if len(b) != d.alg.MarshaledSize() {
		return errSize[d.alg.Family()]
	}
	b = b[kernel.IdentifierSize:]
	b = b[copy(d.state[:d.alg.StateSize()], b):]
	b = b[copy(d.block[:d.BlockSize()], b):]
	d.length, d.unmarshaled = binary.BigEndian.Uint64(b), true
	return nil
}

var errIdentifier, errSize = invalidStateErrors("identifier"), invalidStateErrors("size")

// invalidStateErrors returns each family's error for a state of which the named part
// is wrong. The text is that of the standard library, since programs may match it.
func invalidStateErrors(part string) (errs [kernel.FamilyCount]error) {
	for family := range kernel.FamilyCount {
		errs[family] = errors.New("crypto/" + family.Untruncated().Package() + ": invalid hash state " + part)
	}
	return errs
}
