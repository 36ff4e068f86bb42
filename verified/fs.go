package verified

import (
	"bytes"
	"context"
	"crypto"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/hashcore/hashcore/internal/cpu"
)

// NewFS returns a file system with the files of fsys that digests names, and no others. Each
// is read through a [File]. h is the hash of the digests, as in [Options.Hash]. NewFS reads
// nothing and keeps no reference to digests. It fails if a name is not valid for [fs.ValidPath]
// or is also the folder of another, or if a digest has the wrong length.
//
// The host, which is whoever controls fsys, can make a call fail. It controls nothing else that
// the program sees:
//
//   - The folders, and the results of [fs.Glob], come from the names in digests. Every mode is
//     read-only, and every time is zero.
//   - Open, Stat and an entry's Info check the whole file before they succeed. That happens
//     only at a file's first use, since the file system keeps the checked index.
//   - A listed file that is absent gives [ErrMismatch]. No failure of a listed file matches
//     [fs.ErrNotExist], [io.EOF] or [io.ErrUnexpectedEOF], which a program could take for
//     "optional" or "complete".
//
// The files have the methods Seek and ReadAt. If those of fsys have neither, as in a zip
// archive, read them in order with Read. A ReadAt, or a Read after a Seek, may then have to
// read the file again from its start.
func NewFS(fsys fs.FS, digests map[string][]byte, h crypto.Hash) (fs.FS, error) {
	alg, err := algorithmFor(h)
	if err != nil {
		return nil, err
	}
	if fsys == nil {
		return nil, errors.New("verified: the file system is nil")
	}
	v := &fileSystem{host: fsys, hash: h, files: map[string]*listedFile{}, folders: map[string][]fs.DirEntry{".": nil}}
	for _, name := range slices.Sorted(maps.Keys(digests)) {
		digest := digests[name]
		switch {
		case !fs.ValidPath(name) || name == ".":
			return nil, fmt.Errorf(`verified: %q is not a file's name in an fs.FS, which is UTF-8 and has no empty part, "." or ".."`, name)
		case len(digest) != alg.Size():
			return nil, fmt.Errorf("verified: the digest of %q has %d bytes, but one of %v has %d", name, len(digest), alg.Hash(), alg.Size())
		}
		v.files[name] = &listedFile{digest: bytes.Clone(digest)}
		if err := v.addToFolder(name); err != nil {
			return nil, err
		}
	}
	for _, entries := range v.folders {
		slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	}
	return v, nil
}

// A fileSystem is the result of NewFS. Its maps do not change afterwards.
type fileSystem struct {
	host    fs.FS
	hash    crypto.Hash
	files   map[string]*listedFile
	folders map[string][]fs.DirEntry // sorted by name
}

// A listedFile is what a fileSystem knows of one name in its digests.
type listedFile struct {
	digest []byte
	mutex  sync.Mutex // is held during the first check, so that other users wait for its result
	chain  chain      // is complete once a check has succeeded
}

// addToFolder lists name in its folder, and adds that folder if it is new. The names come in
// ascending order, so a file is known before any name that would make it a folder.
func (v *fileSystem) addToFolder(name string) error {
	for ; ; name = path.Dir(name) {
		folder := path.Dir(name)
		if v.files[folder] != nil {
			return fmt.Errorf("verified: %q is both a file and a folder", folder)
		}
		entries, known := v.folders[folder]
		v.folders[folder] = append(entries, dirEntry{v, name})
		if known {
			return nil
		}
	}
}

func (v *fileSystem) Open(name string) (fs.File, error) {
	if listed := v.files[name]; listed != nil {
		f, err := v.openListed(name, listed)
		if err != nil {
			return nil, failure("open", name, err)
		}
		return f, nil
	}
	if entries, ok := v.folders[name]; ok {
		return &openFolder{name: name, unread: entries}, nil
	}
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

// openListed opens the host's file, and checks all of it unless an earlier call has.
func (v *fileSystem) openListed(name string, listed *listedFile) (*openFile, error) {
	source, size, err := openOnHost(v.host, name)
	if err != nil {
		return nil, err
	}
	workers := 0
	if _, isSequential := source.(*sequentialSource); isSequential {
		workers = 1 // More would read out of order.
	}
	listed.mutex.Lock()
	defer listed.mutex.Unlock()
	if !listed.chain.complete {
		f, err := Open(context.Background(), source, size, listed.digest, Options{Hash: v.hash})
		if err != nil {
			source.Close()
			return nil, err
		}
		listed.chain = f.chain
	}
	f := &File{source: source, chain: listed.chain, workers: cpu.Workers(workers)}
	return &openFile{name: name, source: source, reader: reader{file: f}}, nil
}

// Glob implements [fs.GlobFS]. Without it, [fs.Glob] would open listed files and ignore their
// errors, so the host could remove a name from the result by damaging its file.
func (v *fileSystem) Glob(pattern string) ([]string, error) { return fs.Glob(namesOnly{v}, pattern) }

// namesOnly has the names of a fileSystem, and never calls the host. It shows each listed
// file as an empty folder, which makes no difference to [fs.Glob].
type namesOnly struct{ fsys *fileSystem }

func (n namesOnly) Open(name string) (fs.File, error) {
	if n.fsys.files[name] != nil {
		return &openFolder{name: name}, nil
	}
	return n.fsys.Open(name)
}

// failure returns the error to report if err has made op fail on the listed file name. It
// matches none of the errors that a program could take for "optional" or "complete".
func failure(op, name string, err error) error {
	for _, hidden := range []error{fs.ErrNotExist, io.EOF, io.ErrUnexpectedEOF} {
		err = mask(err, hidden)
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}
