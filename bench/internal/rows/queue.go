package rows

import (
	"math"
	"math/rand/v2"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/queue"
)

// queueRows returns the rows for package queue. Their times include the queue's copy.
func queueRows() []Row {
	row := func(name string, f Family, count int, shortest, longest float64) Row {
		return Row{Name: "queue/" + name, Heavy: longest > 1e6, Cases: one(func() Case {
			// Each order of magnitude is equally likely, as among the objects of a repository.
			random, lengths := rand.New(rand.NewPCG(1, 2)), make([]int, count)
			for i := range lengths {
				lengths[i] = int(shortest * math.Pow(longest/shortest, random.Float64()))
			}
			msgs := messages(lengths...)
			loop, _, _ := f.sums(msgs)
			out := f.output(msgs)
			q := queue.New(f.newHash, func(r queue.Result[int]) error {
				copy(out[r.Tag*len(r.Sum):], r.Sum)
				return nil
			})
			return onMessages(msgs, loop, harness.Repeat(out, func() {
				for i, msg := range msgs {
					harness.Check(q.Add(i, msg))
				}
				harness.Check(q.Flush())
			}))
		})}
	}
	return []Row{
		row("1,000 messages of 30 bytes to 250 KB", sha256Family, 1000, 30, 250e3),
		row("the same with SHA-1", sha1Family, 1000, 30, 250e3),
		row("64 messages of 0.5 to 3.5 MB", sha256Family, 64, 0.5e6, 3.5e6),
		row("10,000 messages of 30 to 300 bytes", sha256Family, 10_000, 30, 300),
		row("one message of 9 KB, then `Flush`", sha256Family, 1, 9e3, 9e3),
	}
}
