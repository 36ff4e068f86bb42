package verified_test

import (
	"crypto"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"strings"

	"github.com/hashcore/hashcore/verified"
)

// manifest is the output of sha256sum. It is part of the binary, so an enclave's measurement
// and signature cover it.
//
//go:embed testdata/SHA256SUMS
var manifest string

// An enclave embeds a manifest, and reads its host's folder through NewFS. Here the host has
// added one template and changed the policy.
func ExampleNewFS() {
	digests := map[string][]byte{}
	for line := range strings.Lines(manifest) {
		text, name, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "  ")
		digest, err := hex.DecodeString(text)
		if err != nil {
			log.Fatal(err)
		}
		digests[name] = digest
	}
	files, err := verified.NewFS(os.DirFS("testdata/host"), digests, crypto.SHA256)
	if err != nil {
		log.Fatal(err)
	}

	config, err := fs.ReadFile(files, "config.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", config)
	fmt.Println(fs.Glob(files, "templates/*"))
	_, err = fs.ReadFile(files, "policy.txt")
	fmt.Println("the changed policy is refused:", errors.Is(err, verified.ErrMismatch))
	// Output:
	// {"greeting": "Hello"}
	// [templates/page.html] <nil>
	// the changed policy is refused: true
}
