package filehash_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"testing/fstest"

	"github.com/hashcore/hashcore/filehash"
)

// writeManifest writes the SHA-256 digest, the size and the name of every file in folder.
// Names are quoted, since they may hold line ends or control characters.
func writeManifest(ctx context.Context, w io.Writer, folder fs.FS) error {
	var hasher filehash.Hasher
	for file := range hasher.FS(ctx, folder, ".") {
		if file.Err != nil {
			return file.Err
		}
		if _, err := fmt.Fprintf(w, "%x %d %q\n", file.Sums[0], file.Size, file.Name); err != nil {
			return err
		}
	}
	return nil
}

// This example lists a folder's files with their digests. For a folder on disk, pass
// os.DirFS(path).
func Example_manifest() {
	folder := fstest.MapFS{
		"README":         {Data: []byte("abc")},
		"photos/cat.jpg": {Data: []byte("a cat")},
		"photos/empty":   {},
	}
	if err := writeManifest(context.Background(), os.Stdout, folder); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad 3 "README"
	// 51e467415607798220a3776f6ae1a2a09ddc7e5dcdc955d685477b4cf05ade22 5 "photos/cat.jpg"
	// e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855 0 "photos/empty"
}
