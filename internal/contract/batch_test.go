package contract

import (
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/hashtest"
)

func TestSumBatch(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		output := forOutput(t, r)
		forBatches(t, a, r, func(msgs [][]byte) {
			want := each(msgs, func(msg []byte) []byte { return a.want(msg) })
			got := output(len(want))[:len(want)]
			a.sumBatch(got, msgs)
			same(t, "batch of", got, want, len(msgs))
		})
	})
}

func TestAppendBatch(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		output := forOutput(t, r)
		forBatches(t, a, r, func(msgs [][]byte) {
			head := r.bytes([]int{0, 1, boundaryLength(r), r.IntN(300)}[r.IntN(4)])
			want := each(msgs, func(msg []byte) []byte { return a.want(head, msg) })
			prefix := written(a.ours(), head)
			same(t, "count and prefix", a.appendBatch(output(len(want)), prefix, msgs), want, len(msgs), len(head))
			std := written(a.New(), head)
			same(t, "the prefix afterwards", marshal(prefix), marshal(std))
			same(t, "standard prefix", a.appendBatch([]byte("x"), std, msgs), slices.Concat([]byte("x"), want), len(msgs), len(head))
		})
	})
}

func TestAppendBatchParts(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		output := forOutput(t, r)
		forBatches(t, a, r, func(msgs [][]byte) {
			head, parts := r.bytes(r.among(0, 0, 1, boundaryLength(r))), r.cut(msgs, r.among(1, 2, 2, 3, 7))
			want := each(msgs, func(msg []byte) []byte { return a.want(head, msg) })
			same(t, "count, prefix and parts", a.appendParts(output(len(want)), written(a.ours(), head), parts...), want, len(msgs), len(head), len(parts))
		})
		same(t, "no parts", a.appendParts([]byte("x"), a.ours()), []byte("x"))
	})
}

// A header and a body of every length around a block, each against a guard page,
// in lanes beside longer messages.
func TestPartsMeetAnywhere(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		size, count := a.blockSize(), a.choice().Lanes+1
		heads, bodies, tails := hashtest.NewFence(t, 300), hashtest.NewFence(t, 3000), hashtest.NewFence(t, 300)
		for n := 0; n <= 2*size+1; n += stride(21) {
			head, body, tail := heads.Place(r.bytes(n), r.coin()), bodies.Place(r.bytes(3000), true), tails.Place(r.bytes(size+1), true)
			var parts [3][][]byte
			var want []byte
			for i := range count {
				// The body ends a block, or is one byte or a length field from doing so.
				length := r.among(1, 2, 2000/size+3)*size - n%size + r.among(0, 0, 1, -1, -size/8, -size/8-1)
				x, y := body[len(body)-max(0, length):], tail[r.among(0, 1, size, size+1, size+1):]
				parts[0], parts[1], parts[2] = append(parts[0], head[i%2*n/2:]), append(parts[1], x), append(parts[2], y)
				want = append(want, a.want(parts[0][i], x, y)...)
			}
			same(t, "header of", a.appendParts(nil, a.ours(), parts[:]...), want, n)
		}
	})
}

func TestEveryPrefixLength(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		size, data := a.blockSize(), r.bytes(3000)
		for n := 0; n <= 2*size+1; n += stride(21) {
			head := r.bytes(n)
			// Equal ones that end a block or fill its length field, and then any.
			msgs := make([][]byte, 17)
			for i := range msgs {
				msgs[i] = data[i:][:2*size-n%size-n%3*4]
			}
			for _, msgs := range [][][]byte{msgs, {data, data[:0], data[1:2100], data[:n], data[:size-n%size], data[5:1500]}} {
				want := each(msgs, func(msg []byte) []byte { return a.want(head, msg) })
				same(t, "prefix and count", a.appendBatch(nil, written(a.ours(), head), msgs), want, n, len(msgs))
			}
		}
	})
}

func TestMACBatch(t *testing.T) {
	forEach(t, func(t *testing.T, a algorithm, r random) {
		output := forOutput(t, r)
		forBatches(t, a, r, func(msgs [][]byte) {
			key := r.bytes(r.IntN(200))
			want := each(msgs, func(msg []byte) []byte { return a.wantMAC(key, msg) })
			same(t, "batch of", a.key(key).AppendBatch(output(len(want)), msgs), want, len(msgs))
		})
	})
}
