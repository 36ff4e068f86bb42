package sha1_test

import (
	"fmt"

	"github.com/hashcore/hashcore/sha1"
)

func ExampleSum() {
	fmt.Printf("%x\n", sha1.Sum([]byte("abc")))
	// Output: a9993e364706816aba3e25717850c26c9cd0d89d
}

// Git names a file's contents by the SHA-1 of a header and the contents.
func ExampleSumBatch() {
	objects := [][]byte{[]byte("blob 0\x00"), []byte("blob 6\x00hello\n")}
	names := make([][sha1.Size]byte, len(objects))
	sha1.SumBatch(names, objects)
	fmt.Printf("%x\n%x\n", names[0], names[1])
	// Output:
	// e69de29bb2d1d6434b8b29ae775ad8c2e48c5391
	// ce013625030ba8dba906f756967f9e9ca394464a
}
