package spec

// A Job is one way to pass data through a kernel.
type Job string

// The jobs. Every kernel has Lanes. A kernel with one lane also has Stream, and a wider
// kernel must list Chains. The other jobs are optional, because Go code can do them by
// means of these.
const (
	Stream Job = "Stream"
	Lanes  Job = "Lanes"
	MAC    Job = "MAC"
	Pads   Job = "Pads"
	Chains Job = "Chains"
	Pairs  Job = "Pairs"
)

// Jobs lists the jobs in the order of their constants in internal/kernel.
var Jobs = []Job{Stream, Lanes, MAC, Pads, Chains, Pairs}

// Signature returns the type of the job's assembly functions. The types of their
// parameters are in internal/kernel/layout.go. A function that writes a state writes
// all of it, in the byte order of a digest.
func (j Job) Signature() string { return signatures[j] }

var signatures = map[Job]string{
	// Stream continues a hash from state with msg, and writes the new state to out.
	// bytesHashed bytes came before msg. padding is kernel.Pad or kernel.DoNotPad.
	Stream: "func(out *byte, state *State, msg []byte, bytesHashed uint64, padding uint64)",

	// Lanes compresses the given number of blocks of each padded message, from the state
	// in its Lane. The strides are the distances in bytes from one message's output and
	// Lane to the next. lastBlock is nil, or the schedule of every message's last block.
	Lanes: "func(out *byte, outStride int, lanes *Lane, laneStride int, msgs [][]byte, blocks int, lastBlock *Schedule)",

	// MAC ends HMAC's inner hash with msg, and hashes that digest from the state outer.
	MAC: "func(out *byte, state, outer *State, msg []byte, bytesHashed uint64)",

	// Pads compresses HMAC's two key blocks into iv. The key has at most one block.
	Pads: "func(out *Pads, iv *State, key []byte)",

	// Chains runs PBKDF2's inner loop in every lane. An iteration is two steps.
	Chains: "func(c *Chains, steps int)",

	// Pairs hashes each 64 bytes of src into 32 bytes of dst, in the given number of
	// groups of one message a lane. lastBlock is the schedule of their block of padding.
	Pairs: "func(dst, src *byte, iv *State, lastBlock *Schedule, groups int)",
}
