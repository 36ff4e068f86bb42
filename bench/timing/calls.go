package main

import (
	"crypto"
	"crypto/subtle"
	"encoding"
	"slices"

	"github.com/hashcore/hashcore/bench/internal/harness"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/sha1"
)

var (
	message = make([]byte, 32)
	// verdict keeps the compiler from dropping a comparison.
	verdict bool
)

func newKey(h crypto.Hash) *hmac.Key { return harness.Must(hmac.NewKey(h, []byte("key"))) }

// forgery returns a subject that checks a wrong tag with verify. With the fixed secret
// only the tag's last byte is wrong, and with a random one nearly every byte is. The
// answer, which is not secret, is the same in both classes.
func forgery(name string, key *hmac.Key, verify func(guess, tag []byte) bool) subject {
	tag := key.Append(nil, message)
	last := len(tag) - 1
	secret, guess := make([]byte, last), make([]byte, len(tag))
	guess[last] = ^tag[last]
	return subject{
		name:    name,
		secret:  secret,
		prepare: func() { subtle.XORBytes(guess, tag, secret) },
		call:    func() { verdict = verify(guess, tag) },
	}
}

// earlyExit is a comparison that leaks: it returns at the first difference.
func earlyExit(a, b []byte) bool {
	for i := range a {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

// controls returns subjects that leak on purpose. Each hides the same leak behind more
// work than the one before, as a leak in a real call would be hidden.
func controls() []subject {
	key := newKey(crypto.SHA256)
	msgs := slices.Repeat([][]byte{message}, 16)
	buffer := make([]byte, 0, len(msgs)*key.Size())
	all := []subject{
		forgery("control: early exit", key, earlyExit),
		forgery("control: a MAC, then early exit", key, func(guess, _ []byte) bool {
			return earlyExit(guess, key.Append(buffer, message))
		}),
		forgery("control: 16 MACs, then one early exit", key, func(guess, _ []byte) bool {
			return earlyExit(guess, key.AppendBatch(buffer, msgs))
		}),
	}
	for i := range all {
		all[i].control = true
	}
	return all
}

func verify(h crypto.Hash) subject {
	key := newKey(h)
	return forgery("Key.Verify", key, func(guess, _ []byte) bool { return key.Verify(guess, message) })
}

// verifyBatch returns a subject that verifies count tags. The secret says which tags
// are wrong, and how. With the fixed secret all are right; with a random one, a
// random bit decides for each tag.
func verifyBatch(h crypto.Hash, count int) subject {
	key := newKey(h)
	keys, msgs, ok := slices.Repeat([]*hmac.Key{key}, count), slices.Repeat([][]byte{message}, count), make([]bool, count)
	right := key.AppendBatch(nil, msgs)
	secret, guesses := make([]byte, len(right)+count), make([]byte, len(right))
	tags, coins := split(guesses, count), secret[len(right):]
	return subject{
		name:   "VerifyBatch",
		secret: secret,
		prepare: func() {
			for i := range guesses {
				guesses[i] = right[i] ^ secret[i]&-(coins[i/key.Size()]&1)
			}
		},
		call: func() { verdict = hmac.VerifyBatch(ok, keys, tags, msgs) },
	}
}

// constantTimeSum returns a subject whose secret is the buffered bytes and their number,
// which is zero in the fixed class. It sets them through a marshalled state, because
// Write would branch on the number.
func constantTimeSum() subject {
	h := sha1.New().(interface {
		encoding.BinaryMarshaler
		encoding.BinaryUnmarshaler
		ConstantTimeSum([]byte) []byte
	})
	state := harness.Must(h.MarshalBinary())
	// A state ends with the buffer and a big-endian count of eight bytes.
	buffer, count := state[len(state)-8-sha1.BlockSize:][:sha1.BlockSize], &state[len(state)-1]
	secret, sum := make([]byte, 1+sha1.BlockSize), make([]byte, 0, sha1.Size)
	return subject{
		name:   "ConstantTimeSum",
		secret: secret,
		prepare: func() {
			*count = secret[0] % sha1.BlockSize
			copy(buffer, secret[1:])
			harness.Check(h.UnmarshalBinary(state))
		},
		call: func() { h.ConstantTimeSum(sum) },
	}
}
