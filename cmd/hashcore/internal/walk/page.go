package walk

import (
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

type entry struct {
	// key is the name, and for a folder a slash, which makes the order of names within each
	// folder the order of whole paths: "a.txt" comes before "a/b".
	key  string
	kind fs.FileMode
}

func (e entry) name() string { return strings.TrimSuffix(e.key, "/") }

// size estimates the entry's memory, with its place in a slice that has room to grow.
func (e entry) size() int { return len(e.key) + 40 }

// A page is a sorted run of a folder's entries. Nearly every folder fits in one. A larger one is
// read again for each page, which trades time for a bound on memory.
type page struct {
	entries []entry
	size    int
	end     string // the last key if more pages follow, else empty
}

// readPage returns the first entries of dir whose keys follow after, within budget bytes.
func readPage(dir, after string, budget int) (*page, error) {
	f, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()

	p := new(page)
	for {
		found, err := f.ReadDir(256)
		for _, d := range found {
			e := entry{d.Name(), d.Type()}
			if d.IsDir() {
				e.key += "/"
			}
			if e.key > after && (p.end == "" || e.key < p.end) {
				p.entries = append(p.entries, e)
				p.size += e.size()
			}
		}
		if p.size > budget {
			// Cutting well below the budget keeps the number of sorts small.
			p.cut(budget * 3 / 4)
		}
		if err == io.EOF {
			p.sort()
			return p, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (p *page) sort() {
	slices.SortFunc(p.entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
}

// cut leaves the last entries to a later page, until the rest fit in size bytes.
func (p *page) cut(size int) {
	p.sort()
	n := len(p.entries)
	for ; n > 1 && p.size > size; n-- {
		p.size -= p.entries[n-1].size()
	}
	p.entries = slices.Delete(p.entries, n, len(p.entries))
	p.end = p.entries[n-1].key
}
