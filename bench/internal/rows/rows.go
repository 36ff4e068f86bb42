// Package rows holds every row of the table that bench/table and bench/peers print.
package rows

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
)

// These are the types of package harness that every file here needs.
type (
	Row   = harness.Row
	Case  = harness.Case
	Side  = harness.Side
	Setup = harness.Setup
)

// InREADME matches the names of the rows whose figures the README shows.
const InREADME = "`Sum256`, .. bytes|`Key.Append`|batch/SHA-256, 64 x 4 KiB$|batch/HMAC|batch/`SumPairs`|HTTP uploads|" +
	"`Files`, Go|`Files`, 100|index, two cores|queue/1,000|queue/10,000|RFC 6962 root"

// All returns the rows in the order of the table.
func All() []Row {
	return slices.Concat(
		callRows(), batchRows(), jobRows(), queueRows(), poolRows(), fileRows(), chunkRows(),
		verifiedRows(), treeRows(), commandRows(), threadRows(), pauseRows(), sweepRows())
}

// one returns the Cases function of a row with one case that leaves nothing to undo.
func one(makeCase func() Case) func(*Setup) []Case {
	return func(*Setup) []Case { return []Case{makeCase()} }
}

// randomBytes returns the same n random bytes on every call.
func randomBytes(n int) []byte {
	data := make([]byte, n)
	rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// messages returns random messages of the given lengths, which lie end to end in memory.
func messages(lengths ...int) [][]byte { return cut(randomBytes(total(lengths)), lengths) }

// cut returns the first messages of data, with the given lengths.
func cut(data []byte, lengths []int) [][]byte {
	msgs := make([][]byte, len(lengths))
	for i, n := range lengths {
		msgs[i], data = data[:n], data[n:]
	}
	return msgs
}

func total(lengths []int) (sum int) {
	for _, n := range lengths {
		sum += n
	}
	return sum
}

// equal returns count random messages of one length.
func equal(count, length int) [][]byte { return messages(slices.Repeat([]int{length}, count)...) }

// split cuts data into slices of size bytes.
func split(data []byte, size int) [][]byte { return slices.Collect(slices.Chunk(data, size)) }

// onMessages returns the case of two sides that hash msgs, named after the count and the
// first length. It shows the time for each message if all are short, and otherwise throughput.
func onMessages(msgs [][]byte, baseline, ours Side) Case {
	c := Case{Name: fmt.Sprintf("%d x %d", len(msgs), len(msgs[0])), Baseline: baseline, Ours: ours, Items: len(msgs)}
	for _, msg := range msgs {
		if c.Bytes += int64(len(msg)); len(msg) >= 1<<10 {
			c.Items = 0
		}
	}
	return c
}
