package filehash_test

import (
	"bytes"
	"context"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"log"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/hashcore/hashcore/filehash"
	"github.com/hashcore/hashcore/sha1"
)

// A torrent joins its files end to end, cuts them into pieces, and has a SHA-1 digest for
// each piece.
type torrent struct {
	files       []torrentFile
	pieceLength int64
	digests     []byte
}

type torrentFile struct {
	name   string
	length int64
}

// A pieceReader reads the parts of files that make up one piece.
type pieceReader struct {
	io.Reader
	files []fs.File
}

func (p *pieceReader) Close() error {
	for _, f := range p.files {
		f.Close()
	}
	return nil
}

// openPiece opens the files in which a piece lies. They must implement io.ReaderAt, as
// those of os.DirFS do.
func (t *torrent) openPiece(folder fs.FS, index int) (io.ReadCloser, error) {
	var piece pieceReader
	var parts []io.Reader
	start := int64(index) * t.pieceLength // relative to the current file
	for _, file := range t.files {
		if from, to := max(start, 0), min(start+t.pieceLength, file.length); from < to {
			f, err := folder.Open(file.name)
			if err != nil {
				piece.Close()
				return nil, err
			}
			piece.files = append(piece.files, f)
			parts = append(parts, io.NewSectionReader(f.(io.ReaderAt), from, to-from))
		}
		start -= file.length
	}
	piece.Reader = io.MultiReader(parts...)
	return &piece, nil
}

// check prints the state of each piece. To the Hasher, a piece is a file whose name is
// its index.
func (t *torrent) check(ctx context.Context, folder fs.FS) {
	indices := func(yield func(string) bool) {
		for i := 0; i < len(t.digests)/sha1.Size && yield(strconv.Itoa(i)); i++ {
		}
	}
	open := func(_ context.Context, name string) (io.ReadCloser, error) {
		index, _ := strconv.Atoi(name)
		return t.openPiece(folder, index)
	}
	hasher := filehash.Hasher{Hashes: []func() hash.Hash{sha1.New}}
	for piece := range hasher.Readers(ctx, indices, open) {
		index, _ := strconv.Atoi(piece.Name)
		switch {
		case piece.Err != nil:
			fmt.Println(piece.Name, piece.Err)
		case bytes.Equal(piece.Sums[0], t.digests[index*sha1.Size:][:sha1.Size]):
			fmt.Println(piece.Name, "complete")
		default:
			fmt.Println(piece.Name, "incomplete")
		}
	}
}

// This example checks a partly downloaded torrent. A file that is missing or too short
// fails only the pieces that it has a part in.
func Example_torrent() {
	const pieceLength = 16 << 10
	intro, film, notes := strings.Repeat("i", 20_000), strings.Repeat("f", 25_000), strings.Repeat("n", 40_000)
	digests, err := sha1.AppendChunksFrom(nil, sha1.New(), strings.NewReader(intro+film+notes), pieceLength)
	if err != nil {
		log.Fatal(err)
	}
	t := torrent{
		files:       []torrentFile{{"intro", 20_000}, {"film", 25_000}, {"notes", 40_000}},
		pieceLength: pieceLength,
		digests:     digests,
	}

	downloaded := fstest.MapFS{
		"intro": {Data: []byte(intro)},
		"notes": {Data: []byte(notes[:39_000])},
	}
	t.check(context.Background(), downloaded)
	// Output:
	// 0 complete
	// 1 open film: file does not exist
	// 2 open film: file does not exist
	// 3 complete
	// 4 complete
	// 5 incomplete
}
