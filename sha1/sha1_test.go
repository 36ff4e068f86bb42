package sha1_test

import (
	"crypto"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha1"
)

// The three SHA packages have the same functions, so they share these tests.
var algorithms = shatest.Set{shatest.SHA1}

func TestStreams(t *testing.T)    { algorithms.TestStreams(t) }
func TestStates(t *testing.T)     { algorithms.TestStates(t) }
func TestBatches(t *testing.T)    { algorithms.TestBatches(t) }
func TestWriteBatch(t *testing.T) { algorithms.TestWriteBatch(t) }
func TestChunks(t *testing.T)     { algorithms.TestChunks(t) }
func TestCAVP(t *testing.T)       { algorithms.TestCAVP(t) }
func TestBeyond4GiB(t *testing.T) { algorithms.TestBeyond4GiB(t) }

func TestConstantTimeSum(t *testing.T) { hashtest.EachPlan(t, testConstantTimeSum) }

func testConstantTimeSum(t *testing.T) {
	r, h := shatest.NewRandom(1), sha1.New()
	for n := range 300 {
		// Reusing h leaves old bytes in its buffer, which must not count.
		h.Reset()
		msg := r.Bytes(n)
		got := shatest.WriteAll(h, msg).(interface{ ConstantTimeSum([]byte) []byte }).ConstantTimeSum([]byte("x"))
		want := shatest.WriteAll(crypto.SHA1.New(), msg).Sum([]byte("x"))
		shatest.WantEqual(t, "ConstantTimeSum", got, want, n)
		shatest.WantEqual(t, "Sum after it", h.Sum([]byte("x")), want, n)
	}
}
