package resolve

import (
	"errors"
	"hash/maphash"
	"io/fs"
	"iter"
	"os"
	"slices"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
)

// seeds are the keys of this package's hashes. They are random, so nobody can choose names that collide.
var seeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// An ID identifies a file. It is a keyed hash of the file's canonical path, so that a list of a
// million names needs only 8 MB of them.
type ID uint64

// A File is what a Resolver has found for an entry.
type File struct {
	Name string // the reading of the entry's name that was found, or else the name as written
	Path string
	ID   ID
	Info fs.FileInfo // from os.Lstat, or nil

	// Absent is nil if the file is there. Otherwise it is the error from looking for the name as written.
	Absent error
	// JoinedToComment says that no file has the name, but that one has the part of it before a comment mark.
	JoinedToComment bool
}

// A Resolver finds the files of one list.
//
// It tries a name as written first, and the name's other readings only if no such file exists.
// Each file is found under only one name: another reading never gives a file that the list also names,
// or that was already given for a different name. Otherwise a file that is gone could pass, because
// a copy of it has a similar name.
type Resolver struct {
	Base Base
	// Reread yields the list's lines from the start. It is nil if the list can be read only once.
	Reread iter.Seq[checklist.Line]
	// MissingInAnyOrder lets Files yield a missing file ahead of lines that wait, so that it takes no memory.
	MissingInAnyOrder bool

	folders     folderCache
	named       []ID      // of each name as written; sorted once hasAllNames is set
	hasAllNames bool      // named holds the whole list
	foundFor    map[ID]ID // for a file that was found by another reading: the name as written
}

// Files yields each of lines with its file, which is the zero File for a line without a name.
// The first name that needs another reading needs all names of the list. If r.Reread is nil, that
// line and those after it therefore wait in memory for the end of the list.
func (r *Resolver) Files(lines iter.Seq[checklist.Line]) iter.Seq2[checklist.Line, File] {
	return func(yield func(checklist.Line, File) bool) {
		var waiting []checklist.Line
		for line := range lines {
			file, ok := r.resolve(line)
			if r.Reread == nil {
				r.addName(line)
			} else if !ok {
				for other := range r.Reread {
					if r.addName(other); other.Kind == checklist.ReadError && !yield(other, File{}) {
						return
					}
				}
				r.finishNames()
				file, ok = r.resolve(line)
			}
			if !ok || waiting != nil && !(r.MissingInAnyOrder && errors.Is(file.Absent, fs.ErrNotExist)) {
				waiting = append(waiting, line)
			} else if !yield(line, file) {
				return
			}
		}
		r.finishNames()
		for _, line := range waiting {
			if file, _ := r.resolve(line); !yield(line, file) {
				return
			}
		}
	}
}

// addName records that the list names line's file.
func (r *Resolver) addName(line checklist.Line) {
	if line.Name != "" {
		r.named = append(r.named, r.id(r.Base.writtenName(line)))
	}
}

// finishNames records that r has been given every name of the list.
func (r *Resolver) finishNames() {
	slices.Sort(r.named)
	r.hasAllNames, r.foundFor = true, make(map[ID]ID)
}

// resolve returns line's file. ok is false if the answer depends on names that r has not been given yet.
func (r *Resolver) resolve(line checklist.Line) (file File, ok bool) {
	if line.Name == "" {
		return File{}, true
	}
	line.Name = r.Base.writtenName(line)
	written := r.lookUp(line.Name)
	if written.Absent == nil || !r.Base.Contains(line.Name) {
		return written, true
	}
	for _, name := range line.OtherReadings() {
		other := r.lookUp(name)
		if other.Absent != nil {
			continue
		}
		if !r.hasAllNames {
			return File{}, false
		}
		_, isNamed := slices.BinarySearch(r.named, other.ID)
		if owner, isTaken := r.foundFor[other.ID]; !isNamed && (!isTaken || owner == written.ID) {
			r.foundFor[other.ID] = written.ID
			return other, true
		}
	}
	written.JoinedToComment = slices.ContainsFunc(line.NamesBeforeComment(), func(name string) bool {
		shorter := r.lookUp(name)
		return shorter.Absent == nil && (shorter.Info == nil || !shorter.Info.IsDir())
	})
	return written, true
}

// lookUp looks for the file that has exactly this name.
func (r *Resolver) lookUp(name string) File {
	file := File{Name: name, Path: r.Base.Path(name), ID: r.id(name)}
	if name != Stdin {
		if file.Info, file.Absent = os.Lstat(file.Path); mayExist(file.Absent) {
			file.Absent = nil
		}
	}
	return file
}

func (r *Resolver) id(name string) ID {
	if name != Stdin {
		name = r.folders.canonicalPath(r.Base.Path(name))
	}
	return ID(maphash.String(seeds[0], name))
}
