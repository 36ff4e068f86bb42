package resolve

import (
	"hash/maphash"
	"os"
	"slices"

	"github.com/hashcore/hashcore/cmd/hashcore/internal/checklist"
)

// An ID identifies a file among those that one Resolver finds. It is a keyed hash of the file's
// canonical path, so that a list of a million names needs only 8 MB of them.
type ID uint64

// A File is what a Resolver has found for an entry.
type File struct {
	Name string // the reading of the entry's name that was found, or else the name as written
	Path string
	ID   ID

	// Absent is nil if the file is there. Otherwise it is the error from looking for the name as written.
	Absent error
	// Regular says that Path itself is a regular file, and not a link to one.
	Regular bool
	// MayBeMeant says that some reading of the name exists and is not a folder, even if that file
	// belongs to another line. A line with such a name is not prose.
	MayBeMeant bool
	// JoinedToComment says that no file has the name, but that a file which the list does not name
	// has the part of it before a comment mark.
	JoinedToComment bool
	// OutsideBase says that Name is absolute or leads out of a Base that is not empty.
	OutsideBase bool
}

// A Resolver finds the files of one list.
//
// It tries a name as written first, and the name's other readings only if no such file exists.
// Each file is found under only one name: another reading never gives a file that the list also names,
// or that was already given for a different name. Otherwise a file that is gone could pass, because
// a copy of it has a similar name.
type Resolver struct {
	base    Base
	seed    maphash.Seed
	folders folderCache

	named          []ID      // of each name as written; sorted once knowsWholeList is set
	knowsWholeList bool      // named holds the whole list
	foundFor       map[ID]ID // for a file that was found by another reading: the name as written
}

// NewResolver returns a Resolver for a list whose names are relative to base.
func NewResolver(base Base) *Resolver {
	return &Resolver{base: base, seed: maphash.MakeSeed(), foundFor: make(map[ID]ID)}
}

// Learn records that the list names line's file. Call it for every line that has a name.
func (r *Resolver) Learn(line checklist.Line) {
	r.named = append(r.named, r.id(r.writtenName(line)))
}

// FinishLearning records that Learn has seen the whole list.
func (r *Resolver) FinishLearning() {
	slices.Sort(r.named)
	r.knowsWholeList = true
}

// Resolve returns line's file. If the answer depends on the rest of the list, which can only
// happen before FinishLearning, ok is false.
func (r *Resolver) Resolve(line checklist.Line) (file File, ok bool) {
	line.Name = r.writtenName(line)
	written := r.lookUp(line.Name)
	if written.Absent == nil || written.OutsideBase {
		return written, true
	}
	for _, name := range line.OtherReadings() {
		if !r.base.Exists(name) {
			continue
		}
		if !r.knowsWholeList {
			return File{}, false
		}
		other := r.lookUp(name)
		if owner, isTaken := r.foundFor[other.ID]; !r.isNamed(other) && (!isTaken || owner == written.ID) {
			r.foundFor[other.ID] = written.ID
			return other, true
		}
		written.MayBeMeant = written.MayBeMeant || other.MayBeMeant
	}
	for _, name := range line.NamesBeforeComment() {
		if shorter := r.lookUp(name); shorter.MayBeMeant {
			if !r.knowsWholeList {
				return File{}, false
			}
			written.JoinedToComment = written.JoinedToComment || !r.isNamed(shorter)
		}
	}
	return written, true
}

// isNamed reports whether some line names file as written. It needs the whole list.
func (r *Resolver) isNamed(file File) bool {
	_, found := slices.BinarySearch(r.named, file.ID)
	return found
}

// MayNameAFile reports whether some reading of line's name exists and is not a folder.
// Unlike Resolve, it does not depend on the rest of the list.
func (r *Resolver) MayNameAFile(line checklist.Line) bool {
	return slices.ContainsFunc(append(line.OtherReadings(), line.Name), func(name string) bool { return r.lookUp(name).MayBeMeant })
}

// writtenName returns line's name as written, relative to the base.
func (r *Resolver) writtenName(line checklist.Line) string {
	if line.BesideList {
		return r.base.nameBesideList(line.Name)
	}
	return line.Name
}

// lookUp looks for the file that has exactly this name.
func (r *Resolver) lookUp(name string) File {
	file := File{Name: name, Path: r.base.Path(name), ID: r.id(name), OutsideBase: !r.base.Contains(name)}
	if name == Stdin {
		return file
	}
	switch info, err := os.Lstat(file.Path); {
	case err == nil:
		file.Regular, file.MayBeMeant = info.Mode().IsRegular(), !info.IsDir()
	case mayExist(err):
		file.MayBeMeant = true
	default:
		file.Absent = err
	}
	return file
}

func (r *Resolver) id(name string) ID {
	if name != Stdin {
		name = r.folders.canonicalPath(r.base.Path(name))
	}
	return ID(maphash.String(r.seed, name))
}
