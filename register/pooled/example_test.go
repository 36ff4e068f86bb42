package pooled_test

import (
	"crypto"
	"fmt"
	"io"
	"strings"
	"sync"

	_ "github.com/hashcore/hashcore/register/pooled"
)

// The code that hashes knows nothing of hashcore, and could be in any library.
func Example() {
	layers := []string{strings.Repeat("a", 1_000_000), strings.Repeat("b", 1_000_000)}
	sums := make([][]byte, len(layers))
	var running sync.WaitGroup
	for i, layer := range layers {
		running.Go(func() {
			h := crypto.SHA256.New()
			io.Copy(h, strings.NewReader(layer))
			sums[i] = h.Sum(nil)
		})
	}
	running.Wait()
	fmt.Printf("%x\n", sums[0])
	// Output: cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0
}
