package sha256_test

import (
	"crypto"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha256"
)

// The three SHA packages have the same functions, so they share these tests.
var algorithms = shatest.Set{shatest.SHA224, shatest.SHA256}

func TestStreams(t *testing.T)    { algorithms.TestStreams(t) }
func TestStates(t *testing.T)     { algorithms.TestStates(t) }
func TestBatches(t *testing.T)    { algorithms.TestBatches(t) }
func TestWriteBatch(t *testing.T) { algorithms.TestWriteBatch(t) }
func TestChunks(t *testing.T)     { algorithms.TestChunks(t) }
func TestCAVP(t *testing.T)       { algorithms.TestCAVP(t) }
func TestBeyond4GiB(t *testing.T) { algorithms.TestBeyond4GiB(t) }

var sumAtInit = sha256.Sum256([]byte("abc"))

func TestUsableInInitialisers(t *testing.T) {
	shatest.WantEqual(t, "digest", sumAtInit[:], shatest.WriteAll(crypto.SHA256.New(), []byte("abc")).Sum(nil))
}
