package filehash

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"reflect"
	"unicode/utf8"

	"github.com/hashcore/hashcore/internal/fileengine"
)

// FS hashes every regular file under root in fsys, in the order of [fs.WalkDir] and with its
// names. It leaves out symbolic links and special files, but hashes Windows' placeholders for
// files in the cloud. A folder that cannot be read is a Result with an error. fsys is used from
// several goroutines at once.
func (h Hasher) FS(ctx context.Context, fsys fs.FS, root string) iter.Seq[Result] {
	prefix, isFolder := pathPrefix(fsys)
	open := func(_ context.Context, name string) (io.ReadCloser, error) { return openRegular(fsys, name) }
	return h.run(ctx, func(engine *fileengine.Engine, add func(fileengine.Job) bool) {
		fs.WalkDir(retryingFS{fsys, engine}, root, func(name string, entry fs.DirEntry, err error) error {
			job := fileengine.Job{Name: name, Kind: fileengine.CustomFile, Open: open}
			switch {
			case err != nil:
				job.Kind, job.Err = fileengine.NoFile, explainInvalid(name, err)
			case !fileengine.IsFile(entry.Type()):
				return nil
			case isFolder:
				if local, err := filepath.Localize(name); err == nil {
					job.Kind, job.Path = fileengine.ListedFile, prefix+local
				}
			}
			if !add(job) {
				return fs.SkipAll
			}
			return nil
		})
	})
}

// pathPrefix reports whether fsys comes from os.DirFS, and returns what turns its names into
// paths. The engine opens such files itself, which takes fewer system calls, and cannot
// block even if the file becomes a FIFO at that very moment.
func pathPrefix(fsys fs.FS) (prefix string, ok bool) {
	value := reflect.ValueOf(fsys)
	if value.Kind() != reflect.String || value.Len() == 0 || os.DirFS(value.String()) != fsys {
		return "", false
	}
	if prefix = value.String(); !os.IsPathSeparator(prefix[len(prefix)-1]) {
		prefix += string(filepath.Separator)
	}
	return prefix, true
}

// explainInvalid adds the cause to err if name is not UTF-8. Most file systems refuse such a
// name with no more than "invalid argument".
func explainInvalid(name string, err error) error {
	if errors.Is(err, fs.ErrInvalid) && !utf8.ValidString(name) {
		return fmt.Errorf("%w: an fs.FS cannot open a name that is not UTF-8; use Hasher.Files", err)
	}
	return err
}

// openRegular opens a file of fsys that was regular when its folder was read. It first checks
// that it still is, if fsys can tell, because opening a FIFO blocks.
func openRegular(fsys fs.FS, name string) (fs.File, error) {
	var info fs.FileInfo
	var err error
	switch fsys := fsys.(type) {
	case fs.StatFS:
		info, err = fsys.Stat(name)
	case fs.ReadLinkFS: // The result of fs.Sub has Lstat, but no Stat.
		info, err = fsys.Lstat(name)
	}
	if err == nil && info != nil && info.Mode()&fs.ModeSymlink == 0 {
		if err := fileengine.CheckRegular(info.Mode()); err != nil {
			return nil, &fs.PathError{Op: "open", Path: name, Err: err}
		}
	}
	f, err := fsys.Open(name)
	return f, explainInvalid(name, err)
}

// A retryingFS has a ReadDir that waits for a descriptor if the engine's files have them all.
type retryingFS struct {
	fs.FS
	engine *fileengine.Engine
}

func (r retryingFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(r.FS, name) }

func (r retryingFS) ReadDir(name string) (entries []fs.DirEntry, err error) {
	err = r.engine.WithDescriptor(func() (err error) {
		entries, err = fs.ReadDir(r.FS, name)
		return err
	})
	return entries, err
}
