package main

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

// isUniform reports whether all messages have the same length.
func (s shape) isUniform() bool { return slices.Min(s.lengths) == slices.Max(s.lengths) }

// data is the random bytes that all messages are cut from.
var data = func() []byte {
	b := make([]byte, maxCount*maxLength)
	rand.NewChaCha8([32]byte{}).Read(b)
	return b
}()

// messages returns messages of this shape, which lie end to end at the start of data.
func (s shape) messages() [][]byte {
	msgs, rest := make([][]byte, len(s.lengths)), data
	for i, n := range s.lengths {
		msgs[i], rest = rest[:n], rest[n:]
	}
	return msgs
}

// quickCounts has the smallest counts, and those on each side of a kernel's width.
var quickCounts = []int{1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 33}

func allCounts() (counts []int) {
	for n := 1; n <= maxCount; n++ {
		counts = append(counts, n)
	}
	return counts
}

// shortShapes returns the shapes whose messages have at most 64 bytes. A message of
// 55 bytes is the longest that SHA-1 and SHA-256 pad within one block.
func shortShapes(counts []int) (shapes []shape) {
	for _, count := range counts {
		for _, length := range []int{0, 8, 32, 55, 56, 64} {
			shapes = append(shapes, uniform(count, length))
		}
		if count > 1 {
			shapes = append(shapes, uneven(count, 64))
		}
	}
	return shapes
}

// longShapes returns the shapes that have a message of more than 64 bytes.
func longShapes(counts []int) (shapes []shape) {
	for _, count := range counts {
		for _, length := range []int{65, 112, 128, 200, 512, 1000, maxLength} {
			shapes = append(shapes, uniform(count, length))
		}
		if count > 1 {
			shapes = append(shapes, uneven(count, 300), uneven(count, maxLength),
				oneLong(count, 10, 500), oneLong(count, 10, maxLength))
		}
	}
	return shapes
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
