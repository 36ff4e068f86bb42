package treehash_test

import (
	"bytes"
	"crypto"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"

	"github.com/hashcore/hashcore/treehash"
)

// A container image tool records each file's fs-verity digest, with the parameters that
// the target's kernel will use. This prints the same line as:
//
//	printf 'hello\n' >motd; fsverity digest --hash-alg=sha512 --block-size=1024 --salt=cafe motd
func Example_containerImage() {
	h, err := treehash.FSVerity{Hash: crypto.SHA512, BlockSize: 1024, Salt: []byte{0xca, 0xfe}}.New()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := io.Copy(h, strings.NewReader("hello\n")); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("sha512:%x motd\n", h.Sum(nil))
	// Output: sha512:3a9de1518b507238ee4f91ef8f41bb76e2aedbf65f0c2818cb315dfef2a5ed5c35f6fb6d5fc00670ba0f90258ebcf15008bd253354f5a6f8cfd82bd37732cd95 motd
}

// A torrent maker needs each file's length, root and piece layer, from one read.
// libtorrent 2.0.8 gives the same values.
func Example_torrentMaker() {
	content := make([]byte, 81921) // one piece and a short one
	for i := range content {
		content[i] = byte(i % 251)
	}
	file, err := treehash.NewTorrentFile(64 << 10)
	if err != nil {
		log.Fatal(err)
	}
	length, err := io.Copy(file, bytes.NewReader(content))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("length:", length)
	fmt.Printf("pieces root: %x\n", file.Sum(nil))
	for piece := range slices.Chunk(file.AppendPieceLayer(nil), file.Size()) {
		fmt.Printf("piece: %x\n", piece)
	}
	// Output:
	// length: 81921
	// pieces root: 3960b8795a1921af5e02e44cd951a9edf944c1170187afbb81775f8b28b62f66
	// piece: 2d6b546231225a7132a38ab354f03e9132e4b9141da89f1784b71ab2fb34fae3
	// piece: b5d9ab1b4c6ab1a9ca0a9553ac8e7125f4437a739bc92730c30bd47b7bf0ee79
}

// A torrent client that started from a magnet link has a file's length and root, and gets
// the piece layer from a peer. It checks the layer before it checks any piece against it.
func Example_torrentClient() {
	const length, pieceLength = 81921, 64 << 10
	const piecesRoot = "3960b8795a1921af5e02e44cd951a9edf944c1170187afbb81775f8b28b62f66"
	layer, err := hex.DecodeString("2d6b546231225a7132a38ab354f03e9132e4b9141da89f1784b71ab2fb34fae3" +
		"b5d9ab1b4c6ab1a9ca0a9553ac8e7125f4437a739bc92730c30bd47b7bf0ee79")
	if err != nil {
		log.Fatal(err)
	}
	root, err := treehash.JoinPieceLayer(layer, pieceLength, length)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the layer is right:", hex.EncodeToString(root[:]) == piecesRoot)
	// Output: the layer is right: true
}

// A multipart upload to Glacier sends a tree hash with each part. It completes the upload
// with the archive's size and tree hash, for which it need not read the parts again.
func Example_multipartUpload() {
	archive := bytes.Repeat([]byte("0"), 5767168)
	const partSize = 2 << 20

	var partHashes []byte
	h := treehash.NewGlacier()
	for part := range slices.Chunk(archive, partSize) {
		h.Reset()
		h.Write(part)
		partHashes = h.Sum(partHashes) // The last 32 bytes go with this part's upload.
	}
	root, err := treehash.JoinGlacier(partHashes)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("x-amz-archive-size:", len(archive))
	fmt.Printf("x-amz-sha256-tree-hash: %x\n", root)
	// Output:
	// x-amz-archive-size: 5767168
	// x-amz-sha256-tree-hash: 154e26c78fd74d0c2c9b3cc4644191619dc4f2cd539ae2a74d5fd07957a3ee6a
}
