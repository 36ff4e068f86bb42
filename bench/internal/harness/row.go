package harness

import (
	"crypto"
	"os"
	"slices"
	"time"
)

// A Row is one line of the table.
type Row struct {
	Name    string // a section, a slash and the work, such as "batch/SHA-1, 64 x 4 KiB"
	Against string // the baseline; "" means the standard library

	// Cases makes the row's input, and runs only when the row does. If there are several
	// cases, the row shows the one in which hashcore does worst.
	Cases func(*Setup) []Case
	// Report takes the place of Cases in a row that compares no speeds. It measures for
	// about the given time, and returns its findings.
	Report func(total time.Duration) string

	Heavy        bool          // it needs files, other programs or seconds, so the tests leave it out
	AgainstPeers bool          // the worst case is that against the fastest peer, if there are peers
	Slice        time.Duration // the length of a side's turn; zero means a quarter of a millisecond
	Env          []string      // if not nil, the row runs in a new process with these variables
}

// A Case is one piece of work, for a baseline and for hashcore.
type Case struct {
	Name           string // tells it from the other cases of its Row
	Baseline, Ours Side

	// The speed is shown as the time for each item or, if Items is zero, as throughput.
	// If both are zero, it is the time of one run.
	Items int
	Bytes int64

	Clock   Clock                      // nil means WallClock
	Digests func(result []byte) []byte // picks what must agree from a result; nil means all of it
	Work    Work                       // zero if the peers are not measured on this case
}

// Work describes a Case to the peers.
type Work struct {
	Job  Job
	Hash crypto.Hash
	Msgs [][]byte
	Key  []byte // for HMAC
}

// A Job says what is done with the messages of a Work, and what the result is.
type Job int

const (
	HashEach      Job = iota + 1 // Each message is hashed. The result is the digests.
	SSZRoot                      // The messages are chunks. The result of each tree is its root.
	LogOfRecords                 // The messages are the records of an RFC 6962 log.
	LogOfLeaves                  // They are its leaves, added one by one.
	RootAfterEach                // The same, with a root after each leaf.
	ProveEach                    // The same, with a root and a proof after each leaf.
	VerifyProofs                 // They are the root, and then the index, leaf and path of each proof.
)

// ProvedLogSize is the number of leaves in the log of a VerifyProofs job.
const ProvedLogSize = 1_000_000

// A Peer is another library. Sides returns each way in which it can do the work, if
// there are any, and the fastest of them counts.
type Peer struct {
	Name  string
	Sides func(Work) []Side
}

// A Setup holds what must be undone when a row has been measured.
type Setup struct{ cleanups []func() }

// Cleanup arranges for f to run after the row.
func (s *Setup) Cleanup(f func()) { s.cleanups = append(s.cleanups, f) }

// TempDir returns a new folder, which is removed after the row.
func (s *Setup) TempDir() string {
	dir := Must(os.MkdirTemp("", "hashcore-bench"))
	s.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// Close runs the functions that Cleanup was given, the last one first.
func (s *Setup) Close() {
	for _, f := range slices.Backward(s.cleanups) {
		f()
	}
}

// Check panics if err is not nil. No benchmark can go on after an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must returns result, and panics if err is not nil.
func Must[T any](result T, err error) T {
	Check(err)
	return result
}
