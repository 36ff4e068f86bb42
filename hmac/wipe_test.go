package hmac_test

import (
	"crypto"
	stdhmac "crypto/hmac"
	"fmt"
	"hash"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/keysearch"
	"github.com/hashcore/hashcore/sha1"
	"github.com/hashcore/hashcore/sha256"
	"github.com/hashcore/hashcore/sha512"
)

// The batches below take turns with this many keys.
const distinctKeys = 2

// Eight or more messages of longLength are more than one call of a kernel takes.
const longLength = 9 << 10

// zeros is the content of every message below.
var zeros = make([]byte, 80<<10)

// prepare returns a Key that is wiped before the search.
func prepare(s *keysearch.Secrets, h crypto.Hash, index int) *hmac.Key {
	key, err := hmac.NewKey(h, s.Key(index, 32))
	if err != nil {
		panic(err)
	}
	s.Cleanup(key.Wipe)
	return key
}

// stateValues returns the states that a prepared key can leave: the two keyed states,
// and the inner state after each block of the first length bytes of a message.
func stateValues(h crypto.Hash, length int) func(*keysearch.Secrets) []keysearch.Value {
	return func(s *keysearch.Secrets) (values []keysearch.Value) {
		for i := range distinctKeys {
			values = append(values, keysearch.StateValues(h, "key", s.Key(i, 32), zeros[:length])...)
		}
		return values
	}
}

func TestSingleMACsLeaveNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, newHash func() hash.Hash) (calls []keysearch.Call) {
		add := func(name string, keySize int, run func(*keysearch.Secrets)) {
			calls = append(calls, keysearch.Call{Name: name, Run: run, Values: func(s *keysearch.Secrets) []keysearch.Value {
				return keysearch.KeyValues(h, "key", s.Key(0, keySize), zeros[:1024])
			}})
		}
		for _, size := range []int{32, newHash().BlockSize(), 150, 400} {
			name := fmt.Sprintf(" with a key of %d bytes", size)
			add("NewKey"+name, size, func(s *keysearch.Secrets) {
				key, _ := hmac.NewKey(h, s.Key(0, size))
				s.Cleanup(key.Wipe)
			})
			add("Append"+name, size, func(s *keysearch.Secrets) { hmac.Append(nil, h, s.Key(0, size), zeros[:10]) })
			add("New"+name, size, func(s *keysearch.Secrets) { s.NewMAC(h, newHash, size) })
		}
		for _, length := range []int{0, 300, len(zeros)} {
			name, msg := fmt.Sprintf(" of %d bytes", length), zeros[:length]
			add("Append"+name, 32, func(s *keysearch.Secrets) { hmac.Append(nil, h, s.Key(0, 32), msg) })
			add("Key.Append"+name, 32, func(s *keysearch.Secrets) { prepare(s, h, 0).Append(nil, msg) })
			add("Key.Append in parts"+name, 32, func(s *keysearch.Secrets) { prepare(s, h, 0).Append(nil, zeros[:5], msg) })
			add("Write"+name, 32, func(s *keysearch.Secrets) { s.Discard(prepare(s, h, 0).New()).Write(msg) })
			add("Sum"+name, 32, func(s *keysearch.Secrets) {
				mac := s.NewMAC(h, newHash, 32)
				mac.Write(msg)
				mac.Sum(nil)
			})
		}
		add("Key.New", 32, func(s *keysearch.Secrets) { s.Discard(prepare(s, h, 0).New()) })
		add("Reset", 32, func(s *keysearch.Secrets) { s.Discard(prepare(s, h, 0).New()).Reset() })
		add("Clone", 32, func(s *keysearch.Secrets) {
			clone, _ := s.Discard(prepare(s, h, 0).New()).(hash.Cloner).Clone()
			s.Discard(clone)
		})
		return calls
	})
}

// This test discards nothing, so it shows all that a stream holds once its key is wiped.
func TestWipedStreamsLeaveNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, _ func() hash.Hash) []keysearch.Call {
		return []keysearch.Call{{
			Name: "a stream and its clone",
			Run: func(s *keysearch.Secrets) {
				mac := prepare(s, h, 0).New()
				mac.Write(zeros[:1024])
				clone, _ := mac.(hash.Cloner).Clone()
				clone.Sum(nil)
			},
			// With no message, these leave out the running states.
			Values: func(s *keysearch.Secrets) []keysearch.Value { return keysearch.KeyValues(h, "key", s.Key(0, 32), nil) },
		}}
	})
}

// batchShapes returns batches that between them take every path of package batch.
func batchShapes() map[string][][]byte {
	shapes := map[string][][]byte{}
	for _, count := range []int{2, 5, 8, 70} {
		for name, length := range map[string]func(i int) int{
			"short":  func(int) int { return 20 },
			"equal":  func(int) int { return 1024 },
			"long":   func(int) int { return longLength },
			"uneven": func(i int) int { return 600 + i*i*137%2500 },
			"skewed": func(i int) int { return 20000 >> min(i, 7) },
		} {
			if name == "long" && count < 8 {
				continue
			}
			msgs := make([][]byte, count)
			for i := range msgs {
				msgs[i] = zeros[:length(i)]
			}
			shapes[fmt.Sprintf(" of %d %s messages", count, name)] = msgs
		}
	}
	return shapes
}

// prepareEach returns count keys that are wiped before the search.
func prepareEach(s *keysearch.Secrets, h crypto.Hash, count int) (keys []*hmac.Key) {
	for i := range count {
		keys = append(keys, prepare(s, h, i%distinctKeys))
	}
	return keys
}

func TestBatchesLeaveNoKey(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, _ func() hash.Hash) (calls []keysearch.Call) {
		writeBatch := map[crypto.Hash]func([]hash.Hash, [][]byte){
			crypto.SHA1: sha1.WriteBatch, crypto.SHA224: sha256.WriteBatch, crypto.SHA256: sha256.WriteBatch,
			crypto.SHA384: sha512.WriteBatch, crypto.SHA512: sha512.WriteBatch,
		}[h]
		for shape, msgs := range batchShapes() {
			add := func(name string, run func(*keysearch.Secrets)) {
				calls = append(calls, keysearch.Call{Name: name + shape, Run: run, Values: stateValues(h, min(max(1024, len(msgs[len(msgs)-1])), longLength))})
			}
			add("Key.AppendBatch", func(s *keysearch.Secrets) { prepare(s, h, 0).AppendBatch(nil, msgs) })
			add("AppendBatch", func(s *keysearch.Secrets) { hmac.AppendBatch(nil, prepareEach(s, h, len(msgs)), msgs) })
			add("WriteBatch", func(s *keysearch.Secrets) {
				var macs []hash.Hash
				for _, key := range prepareEach(s, h, len(msgs)) {
					macs = append(macs, s.Discard(key.New()))
				}
				writeBatch(macs, msgs)
			})
		}
		return calls
	})
}

// A verifier computes the right tag for a message that anyone may have chosen, so
// that tag must not stay behind either.
func TestVerifyLeavesNoTag(t *testing.T) {
	keysearch.CheckEveryKernel(t, func(h crypto.Hash, _ func() hash.Hash) (calls []keysearch.Call) {
		msg := zeros[:200]
		values := func(s *keysearch.Secrets) []keysearch.Value {
			mac := stdhmac.New(h.New, s.Key(0, 32))
			mac.Write(msg)
			return append(stateValues(h, len(msg))(s), keysearch.Value{Name: "right tag", Bytes: mac.Sum(nil)})
		}
		calls = append(calls, keysearch.Call{Name: "Verify", Values: values, Run: func(s *keysearch.Secrets) {
			prepare(s, h, 0).Verify(zeros[:h.Size()], msg)
		}})
		for _, count := range []int{1, 2, 16, 70} {
			calls = append(calls, keysearch.Call{Name: fmt.Sprint("VerifyBatch of ", count), Values: values, Run: func(s *keysearch.Secrets) {
				tags, msgs := slices.Repeat([][]byte{zeros[:h.Size()]}, count), slices.Repeat([][]byte{msg}, count)
				hmac.VerifyBatch(make([]bool, count), prepareEach(s, h, count), tags, msgs)
			}})
		}
		return calls
	})
}
