package merkle

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"slices"

	"github.com/hashcore/hashcore/internal/tree"
	"github.com/hashcore/hashcore/sha256"
)

// A Builder's state is a stored format, which docs/trees.md describes. Every later
// release must open version 1.
const (
	stateMagic   = "hcmb"
	stateVersion = 1
)

// The offsets of the fields that follow the magic. After the nodes comes the SHA-256
// digest of everything before it, because a damaged node would otherwise go unnoticed
// and spoil every later root.
const (
	versionOffset = 4
	schemeOffset  = 5
	mutatedOffset = 6
	limitOffset   = 7
	countOffset   = 15
	nodesOffset   = 23
)

// storedSchemes lists the schemes by their number in a state. No scheme has the number 0.
var storedSchemes = []struct {
	rule *tree.Rule
	name string
}{1: {tree.RFC6962, "RFC 6962"}, 2: {tree.SSZ, "SSZ"}, 3: {tree.Bitcoin, "Bitcoin"}}

// number returns the number that stands for s in a state.
func (s Scheme) number() byte {
	n := byte(1)
	for storedSchemes[n].rule != s.rule {
		n++
	}
	return n
}

// name describes s in an error message.
func (s Scheme) name() string {
	name := storedSchemes[s.number()].name
	if s.rule == tree.SSZ {
		name += " with the limit " + decimal(s.limit)
	}
	return name
}

// MarshalBinary returns b's state, from which [Builder.UnmarshalBinary] resumes in this
// release or any later one. The state names its scheme and has at most 2,103 bytes. It
// depends only on the scheme and the leaves. The error is always nil.
func (b *Builder) MarshalBinary() ([]byte, error) { return b.AppendBinary(nil) }

// AppendBinary appends to dst the state that [Builder.MarshalBinary] returns.
func (b *Builder) AppendBinary(dst []byte) ([]byte, error) {
	nodes, mutated := b.merged().State()
	mutatedByte := byte(0)
	if mutated {
		mutatedByte = 1
	}
	start := len(dst)
	dst = slices.Grow(dst, nodesOffset+len(nodes)+sha256.Size)
	dst = append(dst, stateMagic...)
	dst = append(dst, stateVersion, b.scheme.number(), mutatedByte)
	dst = binary.BigEndian.AppendUint64(dst, b.scheme.limit)
	dst = binary.BigEndian.AppendUint64(dst, b.Count())
	dst = append(dst, nodes...)
	checksum := sha256.Sum256(dst[start:])
	return append(dst, checksum[:]...), nil
}

// UnmarshalBinary replaces b's leaves with those of a state from [Builder.MarshalBinary].
// A zero Builder takes the state's scheme. A malformed or damaged state, or a state of
// another scheme, is an error and leaves b as it was.
//
// The state's checksum finds accidents, not forgeries. If others can write to the place
// where the state is stored, compare the root with one that you trust.
func (b *Builder) UnmarshalBinary(state []byte) error {
	saved, err := parseState(state)
	if err != nil {
		return err
	}
	if b.scheme == (Scheme{}) {
		*b = *saved.scheme.NewBuilder()
	}
	if b.scheme != saved.scheme {
		return stateError("is for " + saved.scheme.name() + ", not for " + b.scheme.name())
	}
	b.nodes.frontier.Restore(saved.count, saved.nodes, saved.mutated)
	return nil
}

// A builderState holds the fields of a stored state.
type builderState struct {
	scheme  Scheme
	count   uint64
	nodes   []byte
	mutated bool
}

// parseState checks a stored state and returns its fields. The nodes are part of state.
func parseState(state []byte) (builderState, error) {
	body, err := checkEnvelope(state)
	if err != nil {
		return builderState{}, err
	}
	number := int(body[schemeOffset])
	if number == 0 || number >= len(storedSchemes) {
		return builderState{}, stateError("has the unknown scheme " + decimal(uint64(number)))
	}
	saved := builderState{
		scheme:  Scheme{storedSchemes[number].rule, binary.BigEndian.Uint64(body[limitOffset:])},
		count:   binary.BigEndian.Uint64(body[countOffset:]),
		nodes:   body[nodesOffset:],
		mutated: body[mutatedOffset] != 0,
	}
	switch {
	case saved.scheme.limit != 0 && saved.scheme.rule != tree.SSZ:
		err = stateError("has a limit, which only SSZ can have")
	case saved.count > saved.scheme.maxCount():
		err = stateError("has more leaves than its limit")
	case len(saved.nodes) != bits.OnesCount64(saved.count)*nodeSize:
		err = stateError("has the wrong length for " + decimal(saved.count) + " leaves")
	case body[mutatedOffset] > 1 || saved.mutated && (saved.scheme.rule != tree.Bitcoin || saved.count < 2):
		err = stateError("has an impossible mark for equal siblings")
	}
	return saved, err
}

// checkEnvelope checks the magic, the version and the checksum of state, and returns the
// state without its checksum. That is at least nodesOffset bytes.
func checkEnvelope(state []byte) (body []byte, err error) {
	end := len(state) - sha256.Size
	switch {
	case len(state) <= versionOffset || string(state[:versionOffset]) != stateMagic:
		return nil, stateError("does not begin as a Builder's state does")
	case state[versionOffset] != stateVersion:
		return nil, stateError("has version " + decimal(uint64(state[versionOffset])) + ", which this release cannot read")
	case end < nodesOffset:
		return nil, stateError("is too short")
	case end > nodesOffset+tree.MaxHeight*nodeSize:
		return nil, stateError("is too long")
	case sha256.Sum256(state[:end]) != [sha256.Size]byte(state[end:]):
		return nil, stateError("is damaged: its checksum does not match")
	}
	return state[:end], nil
}

func stateError(problem string) error { return errors.New("hashcore/merkle: the state " + problem) }
