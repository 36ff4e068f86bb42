package queue

import (
	"bytes"
	"errors"
	"hash"
	"io"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/sha256"
)

var errTest = errors.New("a test's error")

func ignore(Result[int]) error { return nil }

// withAndWithoutLanes runs test on two hashes that give the digests of SHA-256.
func withAndWithoutLanes(t *testing.T, test func(t *testing.T, newHash func() hash.Hash)) {
	t.Run("ours", func(t *testing.T) { test(t, sha256.New) })
	t.Run("foreign", func(t *testing.T) { test(t, func() hash.Hash { return shatest.Wrapper{Hash: sha256.New()} }) })
}

// everyCall returns a call of each of q's methods.
func everyCall(q *Queue[int]) []func() error {
	return []func() error{
		func() error { return q.Add(0, testData[:3000]) },
		func() error { return q.AddFrom(0, bytes.NewReader(testData[:50_000])) },
		q.Flush,
	}
}

func TestTheFirstErrorFromDoneEndsTheQueue(t *testing.T) {
	withAndWithoutLanes(t, func(t *testing.T, newHash func() hash.Hash) {
		for method := range 3 {
			calls := 0
			q := New(newHash, func(Result[int]) error {
				if calls++; calls == 2 {
					return errTest
				}
				return nil
			})
			q.Add(0, testData[:10])
			q.Add(0, testData[:20])
			for calls < 2 {
				if err := everyCall(q)[method](); (err == errTest) != (calls == 2) {
					t.Fatalf("method %d returned %v after %d results", method, err, calls)
				}
			}
			for _, call := range everyCall(q) {
				if err := call(); err != errTest || calls != 2 {
					t.Errorf("a later call returned %v, after %d results", err, calls)
				}
			}
		}
	})
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func TestAReadersErrorFailsOnlyItsMessage(t *testing.T) {
	withAndWithoutLanes(t, func(t *testing.T, newHash func() hash.Hash) {
		c, r := newChecker(t, newHash, shatest.SHA256.NewStandard), shatest.NewRandom(3)
		for end, want := range map[*readerFunc]error{
			failingRead(errTest): errTest, failingRead(io.ErrUnexpectedEOF): io.ErrUnexpectedEOF, failingRead(nil): io.ErrNoProgress,
		} {
			for _, length := range []int{0, 100, 300_000, maxCopied + 1} {
				c.addRandom(r, 7, unevenLengths(r, 16))
				if length > maxCopied && want != errTest {
					continue
				}
				if err := c.q.AddFrom(-1, io.MultiReader(bytes.NewReader(make([]byte, length)), end)); err != want {
					t.Errorf("after %d bytes, AddFrom returned %v, want %v", length, err, want)
				}
			}
		}
		c.flush()
	})
}

// failingRead returns a reader that gives no bytes, and err.
func failingRead(err error) *readerFunc {
	f := readerFunc(iotest.ErrReader(err).Read)
	return &f
}

type failingHash struct{ hash.Hash }

func (failingHash) Write([]byte) (int, error) { return 0, errTest }

func TestAHashsErrorFailsItsMessage(t *testing.T) {
	q := New(func() hash.Hash { return failingHash{sha256.New()} }, func(Result[int]) error {
		t.Error("a message that was not hashed has a result")
		return nil
	})
	for i, want := range []error{errTest, errTest, nil} {
		if err := everyCall(q)[i](); err != want {
			t.Errorf("method %d returned %v, want %v", i, err, want)
		}
	}
}

func TestCallingTheQueueFromDonePanicsAndEndsIt(t *testing.T) {
	withAndWithoutLanes(t, func(t *testing.T, newHash func() hash.Hash) {
		for method := range 3 {
			var q *Queue[int]
			q = New(newHash, func(Result[int]) error { return everyCall(q)[method]() })
			shatest.WantPanic(t, "from its own done", func() {
				q.Add(0, nil)
				q.Flush()
			})
			if err := q.Flush(); err != errDonePanicked {
				t.Errorf("after the panic, Flush returned %v", err)
			}
		}
	})
}

func TestMisuse(t *testing.T) {
	shared := sha256.New()
	for cause, newHash := range map[string]func() hash.Hash{
		"newHash is nil":      nil,
		"newHash returns nil": func() hash.Hash { return nil },
		"the same hash":       func() hash.Hash { return shared },
		"same hash each time": func() hash.Hash { return &shatest.Wrapper{Hash: shared} },
	} {
		shatest.WantPanic(t, cause, func() { New(newHash, ignore) })
	}
	shatest.WantPanic(t, "done is nil", func() { New[int](sha256.New, nil) })
	shatest.WantPanic(t, "must come from New", func() { new(Queue[int]).Flush() })
	withAndWithoutLanes(t, func(t *testing.T, newHash func() hash.Hash) {
		shatest.WantPanic(t, "the reader is nil", func() { New(newHash, ignore).AddFrom(0, nil) })
	})
}

func TestAWipedKeyGivesNoMAC(t *testing.T) {
	for _, length := range []int{10, 5000} {
		key, results := shatest.SHA256.NewKey(testData[:32]), 0
		q := New(key.New, func(Result[int]) error { results++; return nil })
		q.Add(0, testData[:length])
		key.Wipe()
		before := results
		for range 2 {
			shatest.WantPanic(t, "wiped Key", func() {
				q.Add(1, testData[:length])
				q.Flush()
			})
		}
		if results != before {
			t.Errorf("messages of %d bytes gave a result under a wiped key", length)
		}
	}
}

// A queue overwrites the state of each HMAC that it has finished with. If newHash has kept
// one, it must not give a MAC that anyone could compute.
func TestADiscardedHashGivesNoMAC(t *testing.T) {
	key := shatest.SHA256.NewKey(testData[:32])
	var kept []hash.Hash
	q := New(func() hash.Hash {
		kept = append(kept, key.New())
		return kept[len(kept)-1]
	}, ignore)
	q.Add(0, testData[:10])
	q.Flush()
	key.Wipe()
	for _, h := range kept {
		shatest.WantPanic(t, "wiped Key", func() { h.Sum(nil) })
	}
}
