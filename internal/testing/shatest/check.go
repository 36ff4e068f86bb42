package shatest

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/sha256"
)

// CheckMAC checks that every HMAC entry point gives want for key and msg. want may be
// a truncated MAC.
func (a Algorithm) CheckMAC(t *testing.T, key, msg, want []byte) {
	k, third := a.NewKey(key), len(msg)/3
	batch := k.AppendBatch(nil, [][]byte{key, msg, nil, msg[third:]})
	for i, got := range [][]byte{
		WriteAll(hmac.New(a.NewOurs, key), msg).Sum(nil),
		hmac.Append(nil, a.Hash, key, msg),
		k.Append(nil, msg),
		k.Append(nil, msg[:third], nil, msg[third:2*third], msg[2*third:]),
		WriteAll(k.New(), msg[:third], msg[third:]).Sum(nil),
		batch[a.Size() : 2*a.Size()],
		hmac.AppendBatch(nil, []*hmac.Key{a.NewKey(msg), k}, [][]byte{key, msg})[a.Size():],
	} {
		if len(got) != a.Size() || !k.Verify(got, msg) {
			t.Fatalf("entry point %d, key of %d, message of %d: %x does not verify", i, len(key), len(msg), got)
		}
		WantEqual(t, "entry point, key and message", got[:len(want)], want, i, len(key), len(msg))
	}
}

// CheckPairs checks SumPairs from src into dst, and then from src into itself.
func CheckPairs(t *testing.T, dst, src []byte) {
	want := SHA256.StandardChunks(nil, src, 64)
	if err := sha256.SumPairs(dst, src); err != nil {
		t.Fatal(err)
	}
	WantEqual(t, "pairs", dst, want, len(src)/64)

	want = append(want, src[len(want):]...)
	if err := sha256.SumPairs(src, src); err != nil {
		t.Fatal(err)
	}
	WantEqual(t, "in place", src, want, len(src)/64)
}

// A ReaderAtFunc is a function that serves as an [io.ReaderAt].
type ReaderAtFunc func(p []byte, at int64) (int, error)

func (f ReaderAtFunc) ReadAt(p []byte, at int64) (int, error) { return f(p, at) }

// CheckChunks checks AppendChunks and AppendChunksAt on src, with head as the prefix. If
// the chunks are long enough, it also hashes a copy of src in place.
func CheckChunks(t *testing.T, a Algorithm, head, src []byte, size int) {
	want, prefix, which := a.StandardChunks(head, src, size), WriteAll(a.NewOurs(), head), []int{len(head), len(src), size}
	WantEqual(t, "AppendChunks", a.AppendChunks(nil, prefix, src, size), want, which...)

	// Each byte is read once, and the last read may bring io.EOF.
	read := 0
	once := ReaderAtFunc(func(p []byte, at int64) (int, error) {
		if read += len(p); at+int64(len(p)) == int64(len(src)) {
			return copy(p, src[at:]), io.EOF
		}
		return copy(p, src[at:][:len(p)]), nil
	})
	WantEqual(t, "AppendChunksAt", Must(a.AppendChunksAt([]byte("x"), prefix, once, int64(len(src)), size)), slices.Concat([]byte("x"), want), which...)
	if read != len(src) {
		t.Fatalf("%v: %d bytes were read", which, read)
	}

	if size >= a.Size() {
		// The digest of a short last chunk may reach past src.
		buf := append(bytes.Clone(src), make([]byte, a.Size())...)
		after := append(want, buf[len(want):]...)
		WantEqual(t, "in place", a.AppendChunks(buf[:0], prefix, buf[:len(src)], size), want, which...)
		WantEqual(t, "all of src afterwards", buf, after, which...)
	}
	WantEqual(t, "the prefix afterwards", prefix.Sum(nil), a.StandardSum(head), which...)
}

// ReadSize is how many bytes of a long chunk AppendChunksAt reads at once.
var ReadSize = func() (size int) {
	a := SHA256
	a.AppendChunksAt(nil, a.NewOurs(), ReaderAtFunc(func(p []byte, _ int64) (int, error) {
		size = len(p)
		return 0, io.EOF
	}), 1<<30, 1<<30)
	return size
}()
