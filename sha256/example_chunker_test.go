package sha256_test

import (
	"bytes"
	"crypto"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/hashcore/hashcore"
	"github.com/hashcore/hashcore/sha256"
)

const minChunk, maxChunk = 2 << 10, 64 << 10

// firstChunk returns the first chunk of data. A rolling hash of the last 64 bytes chooses
// its end, so the same content is cut at the same places wherever it lies in a file.
func firstChunk(data []byte) []byte {
	data = data[:min(len(data), maxChunk)]
	var rolling uint64
	for i := minChunk; i < len(data); i++ {
		rolling = rolling<<1 + (uint64(data[i])+1)*0x9e3779b97f4a7c15
		if rolling>>51 == 0 { // This happens once in about 8 KiB.
			return data[:i+1]
		}
	}
	return data
}

// cutAndHash cuts r into chunks, and calls store with each one and its digest. It cuts a
// buffer at a time, and hashes the chunks of the buffer as one batch.
func cutAndHash(r io.Reader, store func(chunk []byte, sum [sha256.Size]byte)) error {
	// Chunks differ in length, so it takes several for each lane to keep the lanes full.
	buf := make([]byte, (hashcore.Lanes(crypto.SHA256)+1)*maxChunk)
	var chunks [][]byte
	var sums [][sha256.Size]byte
	for filled, ended := 0, false; !ended; {
		n, err := r.Read(buf[filled:])
		if filled, ended = filled+n, err == io.EOF; err != nil && !ended {
			return err
		}
		if filled < len(buf) && !ended {
			continue
		}

		// A chunk near the end of the buffer may continue in bytes that are not yet read.
		rest := buf[:filled]
		for chunks = chunks[:0]; len(rest) >= maxChunk || ended && len(rest) > 0; {
			chunk := firstChunk(rest)
			chunks, rest = append(chunks, chunk), rest[len(chunk):]
		}
		sums = slices.Grow(sums[:0], len(chunks))[:len(chunks)]
		sha256.Sum256Batch(sums, chunks)
		for i, chunk := range chunks {
			store(chunk, sums[i])
		}
		filled = copy(buf, rest)
	}
	return nil
}

// This example is the heart of a backup program: a content-defined chunker that hashes
// chunks as it cuts them. After an edit, only the chunk around the edit is new.
func Example_chunker() {
	original := make([]byte, 1<<20)
	rand.NewChaCha8([32]byte{}).Read(original)
	edited := slices.Concat(original[:300_000], []byte("an inserted line\n"), original[300_000:])

	stored := make(map[[sha256.Size]byte]bool)
	for _, file := range [][]byte{original, edited} {
		size, before := 0, len(stored)
		err := cutAndHash(bytes.NewReader(file), func(chunk []byte, sum [sha256.Size]byte) {
			size += len(chunk)
			stored[sum] = true
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d bytes, new chunks: %d\n", size, len(stored)-before)
	}
	// Output:
	// 1048576 bytes, new chunks: 98
	// 1048593 bytes, new chunks: 1
}
