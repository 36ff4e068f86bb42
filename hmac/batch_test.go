package hmac_test

import (
	"bytes"
	"crypto"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/testing/shatest"
)

func TestMACBatch(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		output := shatest.GuardedOutput(t, r)
		shatest.ForEachBatch(t, a, r, func(msgs [][]byte) {
			key := r.Bytes(r.IntN(200))
			want := shatest.SumEach(msgs, func(msg []byte) []byte { return a.StandardMAC(key, msg) })
			shatest.WantEqual(t, "batch of", a.NewKey(key).AppendBatch(output(len(want)), msgs), want, len(msgs))
		})
	})
}

// keysFor returns a key and the right tag for each message. Some of the keys repeat.
func keysFor(a shatest.Algorithm, r shatest.Random, msgs [][]byte) (keys []*hmac.Key, tags [][]byte) {
	var secrets [][]byte
	for i, msg := range msgs {
		if earlier := r.IntN(3*i + 1); earlier < i {
			secrets, keys = append(secrets, secrets[earlier]), append(keys, keys[earlier])
		} else {
			secrets = append(secrets, r.Bytes(r.OneOf(0, 16, 32, 64, 200)+r.IntN(2)))
			keys = append(keys, a.NewKey(secrets[i]))
		}
		tags = append(tags, a.StandardMAC(secrets[i], msg))
	}
	return keys, tags
}

func TestAKeyForEachMessage(t *testing.T) {
	shatest.Algorithms.ForEachPlan(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		output := shatest.GuardedOutput(t, r)
		shatest.ForEachBatch(t, a, r, func(msgs [][]byte) {
			msgs = msgs[:min(len(msgs), 500)]
			keys, tags := keysFor(a, r, msgs)
			want := slices.Concat(tags...)
			shatest.WantEqual(t, "batch of", hmac.AppendBatch(output(len(want)), keys, msgs), want, len(msgs))

			ok := make([]bool, len(msgs))
			if !hmac.VerifyBatch(ok, keys, tags, msgs) || slices.Contains(ok, false) {
				t.Fatalf("of the right tags, these pass: %v", ok)
			}
		})
		shatest.WantEqual(t, "after other bytes", hmac.AppendBatch([]byte("x"), []*hmac.Key{a.NewKey(nil)}, [][]byte{nil}), slices.Concat([]byte("x"), a.StandardMAC(nil)))
	})
}

func TestVerifyBatchRefusesOtherTags(t *testing.T) {
	shatest.Algorithms.ForEach(t, func(t *testing.T, a shatest.Algorithm, r shatest.Random) {
		for _, count := range []int{1, 5, 66, 4, 8, 9, 64, 130}[:8/shatest.QuickStep(2)] {
			msgs := slices.Collect(slices.Chunk(r.Bytes(20*count), 20))
			keys, tags := keysFor(a, r, msgs)
			ok := make([]bool, count)
			for _, i := range []int{0, count / 2, count - 1} {
				right := tags[i]
				first, last := bytes.Clone(right), bytes.Clone(right)
				first[0] ^= 0x80
				last[a.Size()-1] ^= 1
				bad := [][]byte{nil, last, right[:a.Size()-1], append(bytes.Clone(right), 0), first, right[:16], make([]byte, a.Size())}
				if count > 1 {
					next := tags[(i+1)%count]
					bad = append(bad, next, slices.Concat(right, next))
				}
				for kind, tag := range bad[:len(bad)/shatest.QuickStep(2)] {
					tags[i], ok[i] = tag, true
					if all := hmac.VerifyBatch(ok, keys, tags, msgs); all || slices.Index(ok, false) != i || slices.Contains(ok[i+1:], false) {
						t.Fatalf("bad tag %d at %d of %d: got %v, %v", kind, i, count, all, ok)
					}
				}
				tags[i] = right
			}
		}
	})
}

func TestKeyedBatchesRefuseMisuse(t *testing.T) {
	a := shatest.SHA256
	good, wiped := a.NewKey(nil), a.NewKey(nil)
	wiped.Wipe()
	refuses := func(message string, keys []*hmac.Key, count int) {
		t.Helper()
		msgs, dst, ok := make([][]byte, count), make([]byte, (count+1)*64), make([]bool, count)
		shatest.WantPanic(t, message, func() { hmac.AppendBatch(dst[:0], keys, msgs) })
		shatest.WantPanic(t, message, func() { hmac.VerifyBatch(ok, keys, slices.Repeat([][]byte{a.StandardMAC(nil)}, count), msgs) })
		if bytes.Count(dst, []byte{0}) != len(dst) || slices.Contains(ok, true) {
			t.Errorf("%d keys: the call wrote before it panicked with %q", len(keys), message)
		}
	}
	for _, c := range []struct {
		bad     *hmac.Key
		message string
	}{
		{nil, "zero Key"}, {new(hmac.Key), "zero Key"}, {wiped, "wiped Key"},
		{shatest.SHA1.NewKey(nil), crypto.SHA1.String()},
		{shatest.SHA224.NewKey(nil), "different hashes"},     // of the same family
		{shatest.SHA512_256.NewKey(nil), "different hashes"}, // of the same size
	} {
		for _, count := range []int{2, 64, 65, 130} {
			for _, at := range []int{0, 1, count - 1} {
				keys := slices.Repeat([]*hmac.Key{good}, count)
				keys[at] = c.bad
				refuses(c.message, keys, count)
			}
		}
	}
	two := []*hmac.Key{good, good}
	for _, count := range []int{0, 1, 3} {
		refuses("keys and msgs have different lengths", two, count)
		shatest.WantPanic(t, "ok and msgs have different lengths", func() { hmac.VerifyBatch(make([]bool, count), two, make([][]byte, 2), make([][]byte, 2)) })
		shatest.WantPanic(t, "tags and msgs have different lengths", func() { hmac.VerifyBatch(make([]bool, 2), two, make([][]byte, count), make([][]byte, 2)) })
	}
}

// A wiped key's state is all zeros, and anyone could forge a MAC under it. With one
// processor, Wipe runs in the middle of a call as soon as the call is long enough.
func TestWipeDuringACall(t *testing.T) {
	if shatest.IsQuickRun() {
		t.Skip("it is slow, and it is a data race")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	a, data := shatest.SHA512, make([]byte, 1<<26)
	for name, call := range map[string]func(k *hmac.Key, msgs [][]byte){
		"Key.Append":      func(k *hmac.Key, msgs [][]byte) { k.Append(nil, nil, msgs...) },
		"Key.AppendBatch": func(k *hmac.Key, msgs [][]byte) { k.AppendBatch(nil, msgs) },
		"AppendBatch":     func(k *hmac.Key, msgs [][]byte) { hmac.AppendBatch(nil, slices.Repeat([]*hmac.Key{k}, 16), msgs) },
		"VerifyBatch": func(k *hmac.Key, msgs [][]byte) {
			hmac.VerifyBatch(make([]bool, 16), slices.Repeat([]*hmac.Key{k}, 16), shatest.SixteenMessages(nil), msgs)
		},
	} {
		var cause string
		for n := 1 << 20; n <= len(data) && !strings.Contains(cause, "wiped Key"); n *= 2 {
			k, started, done := a.NewKey(nil), make(chan bool), make(chan string, 1)
			go func() {
				defer func() { done <- fmt.Sprint(recover()) }()
				close(started)
				call(k, slices.Repeat([][]byte{data[:n]}, 16))
			}()
			<-started
			k.Wipe()
			cause = <-done
		}
		if !strings.Contains(cause, "wiped Key") {
			t.Errorf("%s did not notice", name)
		}
	}
}
