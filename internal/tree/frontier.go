package tree

import (
	"math/bits"
	"slices"

	"github.com/hashcore/hashcore/internal/digest"
	"github.com/hashcore/hashcore/internal/preempt"
)

// A Frontier is a growing tree that keeps only the nodes that have no parent yet.
//
// New leaves wait in a buffer until there are enough to fill the lanes. Then a merge
// replaces every full group, on every level, with its parent. Write the number of
// merged leaves in the base of the arity, and each digit is the number of nodes that
// remain on one level. So 11 merged leaves of a binary tree, 1011, leave one node
// on each of the levels 3, 1 and 0.
type Frontier struct {
	rule          *Rule
	mergeInterval uint64 // a power of two; Add merges when count reaches a multiple of it

	nodes   []byte // the highest level first, and the buffered leaves last
	count   uint64 // all leaves
	merged  uint64 // the leaves at the time of the last merge
	mutated bool   // a merge has found equal siblings; see [Rule.isMutated]

	// BitTorrent v2 publishes one whole level, so a Frontier can keep a copy of one.
	keptLevel int // or noLevel
	kept      []byte
}

const noLevel = -1

// NewFrontier returns a Frontier without leaves for a binary rule. It allocates all
// the memory that the Frontier will ever need.
func NewFrontier(rule *Rule) Frontier {
	nodes := make([]byte, 0, (MaxHeight+BatchLeaves)*NodeSize)
	return Frontier{rule: rule, mergeInterval: BatchLeaves, nodes: nodes, keptLevel: noLevel}
}

// Count returns the number of leaves. It may run at the same time as [Frontier.Merge].
func (f *Frontier) Count() uint64 { return f.count }

// Add appends leaves to the tree.
func (f *Frontier) Add(leaves []byte) {
	size := f.rule.nodeSize
	for len(leaves) > 0 {
		room := int(f.mergeInterval-f.count&(f.mergeInterval-1)) * size
		next := leaves[:min(len(leaves), room)]
		f.nodes = append(f.nodes, next...)
		f.keep(next, 0)
		f.count += uint64(uint32(len(next)) / uint32(size))
		if len(next) == room {
			f.Merge()
		}
		leaves = leaves[len(next):]
	}
}

// keep saves a copy of the new complete nodes of a level, if that is the kept level.
func (f *Frontier) keep(nodes []byte, level int) {
	if level == f.keptLevel {
		f.kept = appendLong(f.kept, nodes)
	}
}

// withoutParent returns the length in bytes of a level's nodes that have no parent. The
// level has count complete nodes, and had merged of them at the last merge.
func (f *Frontier) withoutParent(count, merged uint64) int {
	withParent := merged >> f.rule.logArity << f.rule.logArity
	return int(count-withParent) * f.rule.nodeSize
}

// Merge replaces every full group with its parent, from the leaves upward.
func (f *Frontier) Merge() {
	rule, count, merged := f.rule, f.count, f.merged
	end := len(f.nodes) // where the present level ends
	for level := 0; count>>rule.logArity > merged>>rule.logArity; level++ {
		start := end - f.withoutParent(count, merged)
		children := f.nodes[start:][:rule.fullGroups(f.nodes[start:end])]
		f.mutated = f.mutated || rule.isMutated(children)
		parents := rule.AppendParents(children[:0], children)
		f.keep(parents, level+1)

		// The parents have overwritten the first children. Close the gap after them.
		end = start + len(parents)
		f.nodes = append(f.nodes[:end], f.nodes[start+len(children):]...)
		count, merged = count>>rule.logArity, merged>>rule.logArity
	}
	f.merged = f.count
}

// State returns the nodes of f, which must be merged, and whether the leaves are mutated.
// With the count, that is the whole state of f. The nodes are valid until f changes.
func (f *Frontier) State() (nodes []byte, mutated bool) { return f.nodes, f.mutated }

// Restore gives f a count and the results of [Frontier.State] for that count.
func (f *Frontier) Restore(count uint64, nodes []byte, mutated bool) {
	f.nodes, f.kept = append(f.nodes[:0], nodes...), f.kept[:0]
	f.count, f.merged, f.mutated = count, count, mutated
}

// clone returns a copy of f that shares no buffer with it.
func (f *Frontier) clone() Frontier {
	clone := *f
	clone.nodes, clone.kept = slices.Clone(f.nodes), appendLong(nil, f.kept)
	return clone
}

// Root returns the root of a binary tree of the given height, and whether its leaves
// are mutated. f must be merged, and Root does not change it.
func (f *Frontier) Root(height int) (root Node, mutated bool) {
	if f.count == 0 {
		return f.rule.EmptyRoot(height), false
	}
	// The last node is the lowest. Each node before it is the left sibling of an ancestor.
	last := len(f.nodes) - NodeSize
	root = Node(f.nodes[last:])
	for level := bits.TrailingZeros64(f.count); level < height; level++ {
		if (f.count-1)>>level%2 == 1 {
			last -= NodeSize
			root = f.rule.Parent((*Node)(f.nodes[last:]), &root)
		} else if f.rule.Pads() {
			root = f.rule.parentOfLoneNode(&root, level)
		}
	}
	return root, f.mutated
}

// rootWith returns the root that a tree of the given height would have after
// f.Add(leaves). It uses leaves and scratch as [Frontier.levelWith] does.
func (f *Frontier) rootWith(leaves, scratch []byte, height int) []byte {
	if f.count == 0 && len(leaves) == 0 {
		return f.rule.appendEmptyRoot(scratch[:0], height)
	}
	if root := f.levelWith(leaves, scratch, height); len(root) > 0 {
		return root
	}
	return f.nodes // The root is complete and merged, so it is the only node left.
}

// levelWith returns the nodes that f has yet to compute on the target level, for a tree
// whose last leaves are the given ones. It does not change f. It writes the levels to
// scratch and over leaves by turns, and allocates only if their capacities are too small.
func (f *Frontier) levelWith(leaves, scratch []byte, target int) []byte {
	rule, count, merged := f.rule, f.count, f.merged
	higher, computed := f.nodes, leaves
	for level := range target {
		// This level is some stored nodes, followed by the computed ones.
		stored := higher[len(higher)-f.withoutParent(count, merged):]
		higher = higher[:len(higher)-len(stored)]
		merged >>= rule.logArity
		count = merged

		parents, rest := scratch[:0], computed
		if full := rule.fullGroups(stored); full > 0 {
			parents, stored = rule.AppendParents(parents, stored[:full]), stored[full:]
		}
		if len(stored) > 0 {
			n := min(len(rest), rule.groupSize-len(stored))
			parents, rest = rule.appendParent(parents, stored, rest[:n], level), rest[n:]
		}
		if len(rest) > 0 {
			parents = rule.appendNextLevel(parents, rest, level)
		}
		computed, scratch = parents, computed
	}
	return computed
}

// appendLong is append for slices of any length. One long copy would delay the
// garbage collector.
func appendLong(dst, src []byte) []byte {
	dst, added := digest.Extend(dst, len(src))
	preempt.Copy(added, src)
	return dst
}
