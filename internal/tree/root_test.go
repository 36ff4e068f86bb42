package tree

import "testing"

func TestRootAroundEachScratchSize(t *testing.T) {
	for _, rule := range binaryRules {
		for _, scratch := range []int{smallScratch, mediumScratch, largeScratch} {
			fits := 2 * scratch / NodeSize
			for _, count := range []int{fits/2 - 1, fits/2 + 1, fits - 1, fits, fits + 1, 2*fits + 1} {
				leaves := randomBytes(count * NodeSize)
				levels := referenceLevels(rule, leaves)
				var root Node
				if mutated := rule.Root(&root, leaves, len(levels)-1); root != Node(levels[len(levels)-1]) || mutated {
					t.Errorf("%d leaves under %+v: got %x, %v", count, *rule, root, mutated)
				}
			}
		}
	}
}
