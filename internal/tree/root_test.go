package tree

import "testing"

func TestRootAroundEachScratchSize(t *testing.T) {
	for _, rule := range binaryRules {
		for _, scratch := range []int{smallScratch, mediumScratch, largeScratch} {
			fits := 2 * scratch / NodeSize
			for _, count := range []int{fits/2 - 1, fits/2 + 1, fits - 1, fits, fits + 1, 2*fits + 1} {
				leaves := randomBytes(count * NodeSize)
				levels := referenceLevels(rule, leaves)
				for level, nodes := range levels {
					var root Node
					if mutated := rule.Root(&root, nodes, level, len(levels)-1); root != Node(levels[len(levels)-1]) || mutated {
						t.Errorf("level %d of %d leaves under %+v: got %x, %v", level, count, *rule, root, mutated)
					}
				}
			}
		}
	}
}
