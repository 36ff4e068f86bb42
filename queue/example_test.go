package queue_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/hashcore/hashcore/queue"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
)

// Git names an object by the SHA-1 of a header and the contents. The header is the first
// part of the message, and its buffer can be used again at once.
func Example_gitObjectIDs() {
	q := queue.New(sha1.New, func(r queue.Result[string]) error {
		_, err := fmt.Printf("%x %s\n", r.Sum, r.Tag)
		return err
	})
	var header []byte
	for _, file := range []struct{ name, contents string }{{"empty", ""}, {"greeting", "hello\n"}} {
		header = fmt.Appendf(header[:0], "blob %d\x00", len(file.contents))
		if err := q.Add(file.name, header, []byte(file.contents)); err != nil {
			log.Fatal(err)
		}
	}
	if err := q.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// e69de29bb2d1d6434b8b29ae775ad8c2e48c5391 empty
	// ce013625030ba8dba906f756967f9e9ca394464a greeting
}

// This example is the heart of a backup program: a content-defined chunker that hashes
// chunks as it cuts them. After an edit, only the chunk around the edit is new.
func Example_chunker() {
	original := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(original)
	edited := slices.Concat(original[:300_000], []byte("an inserted line\n"), original[300_000:])

	store := make(map[[sha256.Size]byte][]byte)
	q := queue.New(sha256.New, func(r queue.Result[struct{}]) error {
		if id := [sha256.Size]byte(r.Sum); store[id] == nil {
			store[id] = bytes.Clone(r.Message)
		}
		return nil
	})
	for _, file := range [][]byte{original, edited} {
		before := len(store)
		if err := addChunks(q, bytes.NewReader(file)); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d bytes, new chunks: %d\n", len(file), len(store)-before)
	}
	// Output:
	// 1048576 bytes, new chunks: 98
	// 1048593 bytes, new chunks: 1
}

// addChunks cuts r into chunks, and passes them through q.
func addChunks(q *queue.Queue[struct{}], r io.Reader) error {
	chunks := bufio.NewScanner(r)
	chunks.Buffer(nil, 4*maxChunk)
	chunks.Split(firstChunk)
	for chunks.Scan() {
		if err := q.Add(struct{}{}, chunks.Bytes()); err != nil {
			return err
		}
	}
	if err := chunks.Err(); err != nil {
		return err
	}
	return q.Flush()
}

const minChunk, maxChunk = 2 << 10, 64 << 10

// firstChunk is a [bufio.SplitFunc]. A rolling hash of the last 64 bytes chooses the end of
// a chunk, so the same content is cut at the same places wherever it lies in a file.
func firstChunk(data []byte, atEOF bool) (length int, chunk []byte, err error) {
	if len(data) == 0 || len(data) < maxChunk && !atEOF {
		return 0, nil, nil
	}
	chunk = data[:min(len(data), maxChunk)]
	var rolling uint64
	for i := minChunk; i < len(chunk); i++ {
		rolling = rolling<<1 + (uint64(chunk[i])+1)*0x9e3779b97f4a7c15
		if rolling>>51 == 0 { // This happens once in about 8 KiB.
			return i + 1, chunk[:i+1], nil
		}
	}
	return len(chunk), chunk, nil
}
