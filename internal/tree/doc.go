// Package tree computes hash trees for the packages merkle and treehash. It hashes
// a level at a time, because the nodes of one level can fill the lanes.
//
// A node is a digest. The leaves are the nodes of level 0, and a tree's height is
// the level of its root. A group is the children of one parent, and the arity is
// the number of nodes in a full group. A node is complete when all the leaves
// below it exist, so that no later leaf can change it. A list of nodes is always
// one byte slice, with the nodes one after another.
//
// A [Rule] describes a kind of tree. There are three ways to compute one:
//
//   - [Rule.Root] takes all the leaves at once and keeps nothing.
//   - A [Frontier] takes leaves as they arrive, and keeps only the nodes that have
//     no parent yet.
//   - [Levels] keeps every node, for proofs and for changes to leaves.
//
// Nothing here locks. When several goroutines read a Frontier or a Levels, package merkle
// makes one of them hash the newest leaves while the others wait.
//
// A [FileHash] cuts a file into leaves, as its [Format] says, and adds them to a
// Frontier. With a [Joiner], several goroutines can hash the leaves of one file.
package tree
