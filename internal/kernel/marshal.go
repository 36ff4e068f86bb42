package kernel

import "encoding/binary"

// MaxMarshaledSize is the longest MarshaledSize.
const MaxMarshaledSize = 4 + len(State{}) + MaxBlockSize + 8

// MarshaledSize returns the length of a marshalled state.
func (a Algorithm) MarshaledSize() int { return len(a.Magic()) + a.StateSize() + a.BlockSize() + 8 }

// Marshal fills b, which is MarshaledSize long, in the standard library's
// format: the identifier, the state, a block that begins with the bytes held
// back, and the count of all bytes taken in.
func (a Algorithm) Marshal(b []byte, s *State, held []byte, total uint64) {
	b = b[copy(b, a.Magic()):]
	b = b[copy(b, s[:a.StateSize()]):]
	clear(b[copy(b, held):])
	binary.BigEndian.PutUint64(b[a.BlockSize():], total)
}

// Unmarshal splits what Marshal made.
func (a Algorithm) Unmarshal(b []byte) (state, block []byte, total uint64) {
	b = b[len(a.Magic()):]
	state, b = b[:a.StateSize()], b[a.StateSize():]
	return state, b[:a.BlockSize()], binary.BigEndian.Uint64(b[a.BlockSize():])
}
