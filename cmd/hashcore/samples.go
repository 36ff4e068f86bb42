package main

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"slices"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/algo"
	"github.com/hashcore/hashcore/internal/fileengine"
)

const (
	maxSmallSamples = 5
	maxLargeSample  = 64 << 20 // An update should not spend long on files that are listed already.
)

// An algorithmCheck reads a few listed files, to find out whether lines without a tag are in the
// algorithm that their length suggests.
type algorithmCheck struct {
	smallest []sample // in order of size
	// A file of one leaf has the same digest in Glacier and BitTorrent v2 as in SHA-256. So large is
	// the smallest file with several of Glacier's leaves, or else the largest file.
	large sample
}

// A sample is a listed file with the digest that the list gives for it.
type sample struct {
	path string
	size int64
	sum  []byte
}

// withFile returns c with a listed file in it, if that is one of the files to read. info is nil for a missing file.
func (c algorithmCheck) withFile(path string, info os.FileInfo, sum []byte) algorithmCheck {
	if info == nil || !fileengine.IsFile(info.Mode()) {
		return c
	}
	s := sample{path, info.Size(), sum}
	c.smallest = append(c.smallest, s)
	slices.SortStableFunc(c.smallest, func(a, b sample) int { return cmp.Compare(a.size, b.size) })
	c.smallest = c.smallest[:min(len(c.smallest), maxSmallSamples)]
	isBetter := s.size > c.large.size
	if c.large.size > algo.Glacier.LeafSize {
		isBetter = s.size > algo.Glacier.LeafSize && s.size < c.large.size
	}
	if isBetter && s.size <= maxLargeSample {
		c.large = s
	}
	return c
}

// confirms reports whether some small file matches in a, and the large one does not show that the list is of trees.
func (c algorithmCheck) confirms(a *algo.Algorithm) bool {
	isTree := a == algo.SHA256 && !c.large.matches(a) && (c.large.matches(algo.Glacier) || c.large.matches(algo.BitTorrentV2))
	return !isTree && slices.ContainsFunc(c.smallest, func(s sample) bool { return s.matches(a) })
}

// matches reports whether the file can be read, and has its listed digest in a.
func (s sample) matches(a *algo.Algorithm) bool {
	file, err := os.Open(s.path)
	if err != nil {
		return false
	}
	defer file.Close()
	h := a.New()
	_, err = io.Copy(h, file)
	return err == nil && bytes.Equal(h.Sum(nil), s.sum)
}
