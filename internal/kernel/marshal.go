package kernel

import "encoding/binary"

// A marshalled state has the standard library's format: an identifier of the
// algorithm, the state, a block that begins with the buffered bytes and ends in
// zeros, and the length of the message so far as eight big-endian bytes.
const (
	IdentifierSize   = 4
	MaxMarshaledSize = IdentifierSize + len(State{}) + MaxBlockSize + 8
)

// Identifier returns the bytes that begin a marshalled state of a.
func (a Algorithm) Identifier() string { return algorithms[a].identifier }

// MarshaledSize returns the length of a marshalled state of a.
func (a Algorithm) MarshaledSize() int { return IdentifierSize + a.StateSize() + a.BlockSize() + 8 }

// Marshal fills out, which has a.MarshaledSize() bytes, with a marshalled state.
// length counts every byte of the message so far, the buffered ones included.
func (a Algorithm) Marshal(out []byte, state *State, buffered []byte, length uint64) {
	*(*[IdentifierSize]byte)(out) = [IdentifierSize]byte([]byte(a.Identifier()))
	out = out[IdentifierSize:]
	out = out[copy(out, state[:a.StateSize()]):]
	clear(out[copy(out, buffered):])
	binary.BigEndian.PutUint64(out[a.BlockSize():], length)
}
