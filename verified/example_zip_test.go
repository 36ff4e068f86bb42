package verified_test

import (
	"archive/zip"
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"log"

	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/verified"
)

// Package zip reads an archive's folder and one member through a File. So whatever it parses
// belongs to the archive that has the digest.
func ExampleFile_zip() {
	stored, digest := publishArchive()

	file, err := verified.Open(context.Background(), stored, stored.Size(), digest[:], verified.Options{})
	if err != nil {
		log.Fatal(err)
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		log.Fatal(err)
	}
	member, err := fs.ReadFile(archive, "part-2.txt")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", member)
	// Output: This is part 2.
}

// publishArchive stands for whoever makes the archive and publishes its digest.
func publishArchive() (*bytes.Reader, [sha256.Size]byte) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := range 3 {
		member, err := archive.Create(fmt.Sprintf("part-%d.txt", i))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Fprintf(member, "This is part %d.", i)
	}
	if err := archive.Close(); err != nil {
		log.Fatal(err)
	}
	return bytes.NewReader(data.Bytes()), sha256.Sum256(data.Bytes())
}
