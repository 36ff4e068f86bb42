package verified_test

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/hashcore/hashcore/verified"
)

// openModel checks file against its published digest, and keeps its index beside it.
func openModel(ctx context.Context, file *os.File, digest []byte) (*verified.File, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	// An index that is absent or damaged costs only time.
	indexPath := file.Name() + ".index"
	index, _ := os.ReadFile(indexPath)

	model, err := verified.Open(ctx, file, info.Size(), digest, verified.Options{Index: index})
	if err != nil {
		return nil, err
	}
	if fresh := model.Index(); !bytes.Equal(fresh, index) {
		fmt.Println("storing an index of", len(fresh), "bytes")
		if err := os.WriteFile(indexPath, fresh, 0o600); err != nil {
			log.Print("the next start will be slower: ", err)
		}
	}
	return model, nil
}

// A program opens its model at each start. Only the first start hashes it serially.
func ExampleOpen() {
	folder, err := os.MkdirTemp("", "model")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(folder)
	file, err := os.Create(filepath.Join(folder, "weights"))
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	file.Write(bytes.Repeat([]byte("weights "), 1<<17))
	digest, _ := hex.DecodeString("a7a356c3bc5bad0ea606bf004f4151f5b24ceaeb787935ad88f61df67d56f795")

	var model *verified.File
	for start := range 2 {
		if model, err = openModel(context.Background(), file, digest); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("start %d: %d bytes are right\n", start+1, model.Size())
	}

	// Somebody changes the file after the check.
	file.WriteAt([]byte("W"), 500_000)
	_, err = model.ReadAt(make([]byte, 4096), 499_000)
	fmt.Println("the change is found:", errors.Is(err, verified.ErrMismatch))
	// Output:
	// storing an index of 2054 bytes
	// start 1: 1048576 bytes are right
	// start 2: 1048576 bytes are right
	// the change is found: true
}
