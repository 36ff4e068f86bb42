package tree

import "github.com/hashcore/hashcore/internal/preempt"

// A page holds an even number of nodes, so siblings are always in the same page.
const (
	pageNodes = 512
	pageSize  = pageNodes * NodeSize
)

// A nodeList is one level of a tree. It is stored in pages, because a single slice
// would have to be copied as it grows, and would leave much of its capacity unused.
type nodeList struct {
	pages [][]byte // all but the last are full
	count uint64
}

// restOfPage returns the nodes from index to the end of its page or of the list.
func (l *nodeList) restOfPage(index uint64) []byte {
	return l.pages[index/pageNodes][index%pageNodes*NodeSize:]
}

// at returns the node with the given index.
func (l *nodeList) at(index uint64) *Node { return (*Node)(l.restOfPage(index)) }

// growTo adds zero nodes until the list has count nodes.
func (l *nodeList) growTo(count uint64) {
	for l.count < count {
		used := l.count % pageNodes
		if used == 0 {
			l.pages = append(l.pages, nil)
		}
		added := min(count-l.count, pageNodes-used)
		page, size := &l.pages[len(l.pages)-1], int(used+added)*NodeSize
		if size > cap(*page) {
			capacity := pageSize
			if len(l.pages) == 1 {
				// The first page grows by doubling, so that a small tree stays small.
				capacity = min(max(size, 2*cap(*page)), pageSize)
			}
			*page = append(make([]byte, 0, capacity), *page...)
		}
		*page = (*page)[:size]
		l.count += added
	}
}

// append adds nodes to the end of the list.
func (l *nodeList) append(nodes []byte) {
	// Nodes that arrive one by one nearly always fit in the last page.
	if last := len(l.pages) - 1; last >= 0 && len(nodes) <= cap(l.pages[last])-len(l.pages[last]) {
		l.pages[last] = append(l.pages[last], nodes...)
		l.count += uint64(len(nodes) / NodeSize)
		return
	}
	index := l.count
	l.growTo(index + uint64(len(nodes)/NodeSize))
	for len(nodes) > 0 {
		n := copy(l.restOfPage(index), nodes)
		nodes, index = nodes[n:], index+uint64(n/NodeSize)
		preempt.Point()
	}
}
