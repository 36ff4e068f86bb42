package sha512_test

import (
	"testing"

	"github.com/hashcore/hashcore/internal/testing/shatest"
)

// The three SHA packages have the same functions, so they share these tests.
var algorithms = shatest.Set{shatest.SHA384, shatest.SHA512, shatest.SHA512_224, shatest.SHA512_256}

func TestStreams(t *testing.T)    { algorithms.TestStreams(t) }
func TestStates(t *testing.T)     { algorithms.TestStates(t) }
func TestBatches(t *testing.T)    { algorithms.TestBatches(t) }
func TestWriteBatch(t *testing.T) { algorithms.TestWriteBatch(t) }
func TestChunks(t *testing.T)     { algorithms.TestChunks(t) }
func TestCAVP(t *testing.T)       { algorithms.TestCAVP(t) }
func TestBeyond4GiB(t *testing.T) { algorithms.TestBeyond4GiB(t) }
