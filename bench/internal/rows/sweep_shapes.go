package rows

import (
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	maxCount  = 70
	maxLength = 4096
)

// A shape gives the length of each message in a batch.
type shape struct {
	name    string
	lengths []int
}

// A sidesFunc returns the baseline and the call under test, for the given messages.
type sidesFunc func(msgs [][]byte) (baseline, batch Side)

// sweepData is the random bytes that all messages of a sweep are cut from.
var sweepData = randomBytes(maxCount * maxLength)

// sweep returns a row for the accepted shapes of short messages, and one for the others.
func sweep(name, against string, accepts func(shape) bool, sides sidesFunc) (rows []Row) {
	for i, shapesOf := range []func(count int) []shape{shortShapes, longShapes} {
		if !slices.ContainsFunc(shapesOf(2), accepts) {
			continue
		}
		lengths := []string{"up to 64 bytes", "above 64 bytes"}[i]
		rows = append(rows, Row{Name: "sweep/" + name + ", worst " + lengths, Against: against, Cases: func(*Setup) (cases []Case) {
			for _, count := range sweepCounts {
				for _, s := range slices.DeleteFunc(shapesOf(count), func(s shape) bool { return !accepts(s) }) {
					baseline, batch := sides(cut(sweepData, s.lengths))
					cases = append(cases, Case{Name: s.name, Baseline: baseline, Ours: batch, Items: count})
				}
			}
			return cases
		}})
	}
	return rows
}

// sweepCounts has every number of messages up to maxCount. The tests use fewer.
var sweepCounts = func() (counts []int) {
	for n := range maxCount {
		counts = append(counts, n+1)
	}
	return counts
}()

// uniformBetween returns a test for shapes whose messages all have one length in a range.
func uniformBetween(shortest, longest int) func(shape) bool {
	return func(s shape) bool {
		n := slices.Min(s.lengths)
		return n == slices.Max(s.lengths) && shortest <= n && n <= longest
	}
}

// shortShapes returns the shapes whose messages have at most 64 bytes. A message of
// 55 bytes is the longest that SHA-1 and SHA-256 pad within one block.
func shortShapes(count int) (shapes []shape) {
	for _, length := range []int{0, 8, 32, 55, 56, 64} {
		shapes = append(shapes, uniform(count, length))
	}
	return append(shapes, uneven(count, 64))
}

// longShapes returns the shapes that have a message of more than 64 bytes.
func longShapes(count int) (shapes []shape) {
	for _, length := range []int{65, 112, 128, 200, 512, 1000, maxLength} {
		shapes = append(shapes, uniform(count, length))
	}
	return append(shapes, uneven(count, 300), uneven(count, maxLength), oneLong(count, 10, 500), oneLong(count, 10, maxLength))
}

func uniform(count, length int) shape {
	return shape{fmt.Sprintf("%d x %d", count, length), slices.Repeat([]int{length}, count)}
}

// uneven returns a shape with one message of the longest length, and the others of
// random lengths below it.
func uneven(count, longest int) shape {
	random, lengths := rand.New(rand.NewPCG(uint64(count), uint64(longest))), make([]int, count)
	for i := range lengths {
		lengths[i] = random.IntN(longest)
	}
	lengths[random.IntN(count)] = longest
	return shape{fmt.Sprintf("%d x 0 to %d", count, longest), lengths}
}

// oneLong returns a shape with one long message in the middle of tiny ones.
func oneLong(count, tiny, long int) shape {
	lengths := slices.Repeat([]int{tiny}, count)
	lengths[count/2] = long
	return shape{fmt.Sprintf("%d x %d and 1 x %d", count-1, tiny, long), lengths}
}
