package shatest

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// TestStreams tests the one-shot function and the methods of hash.Hash.
func (algs Set) TestStreams(t *testing.T) {
	t.Run("EveryLength", algs.testEveryLength)
	t.Run("AroundRunBoundaries", algs.testAroundRunBoundaries)
	t.Run("SumAppendsAndChangesNothing", algs.testSumAppendsAndChangesNothing)
	t.Run("CloneIsIndependent", algs.testCloneIsIndependent)
	t.Run("SameShapeAsStandard", algs.testSameShapeAsStandard)
}

const maxLength = 1024

func (algs Set) testEveryLength(t *testing.T) {
	algs.ForEachStreamKernel(t, func(t *testing.T, a Algorithm, r Random) {
		in, out := hashtest.NewGuardedBuffer(t, maxLength), hashtest.NewGuardedBuffer(t, a.Size())
		for n := 0; n <= maxLength; n += 1 + n/300*(QuickStep(31)-1) {
			for _, atEnd := range []bool{false, true} {
				msg := in.Place(r.Bytes(n), atEnd)
				want := a.StandardSum(msg)
				WantEqual(t, "one-shot", a.Sum(msg), want, n)
				dst := out.Place(r.Bytes(a.Size()), atEnd)
				WriteAll(a.NewOurs(), msg).Sum(dst[:0])
				WantEqual(t, "stream", dst, want, n)
			}
		}
	})
}

// A long input goes to the kernel in pieces of 64 KiB. These lengths end near a piece's end.
func (algs Set) testAroundRunBoundaries(t *testing.T) {
	algs.ForEachStreamKernel(t, func(t *testing.T, a Algorithm, r Random) {
		data := r.Bytes(3<<16 + 200)
		in := hashtest.NewGuardedBuffer(t, len(data))
		for runs := 1; runs <= 3; runs += QuickStep(3) {
			for _, extra := range []int{-129, -64, -9, -1, 0, 1, 56, 64, 128, 200} {
				msg := in.Place(data[:runs<<16+extra], true)
				want := a.StandardSum(msg)
				WantEqual(t, "one-shot", a.Sum(msg), want, len(msg))
				WantEqual(t, "stream", WriteAll(a.NewOurs(), msg[:3], msg[3:]).Sum(nil), want, len(msg))
			}
		}
	})
}

func (algs Set) testSumAppendsAndChangesNothing(t *testing.T) {
	algs.ForEachStreamKernel(t, func(t *testing.T, a Algorithm, r Random) {
		x, y := r.Bytes(70), r.Bytes(200)
		h := WriteAll(a.NewOurs(), x)
		for _, spare := range []int{0, 1, a.Size() - 1, a.Size(), 100} {
			buf := r.Bytes(5 + spare)
			before := bytes.Clone(buf)
			got := h.Sum(buf[:5])
			WantEqual(t, "Sum", got, slices.Concat(before[:5], a.StandardSum(x)), spare)
			if spare >= a.Size() {
				copy(before, got)
			}
			WantEqual(t, "the caller's buffer", buf, before, spare)
		}
		WantEqual(t, "after Sum", WriteAll(h, y).Sum(nil), a.StandardSum(x, y))
	})
}

func (algs Set) testCloneIsIndependent(t *testing.T) {
	algs.ForEach(t, func(t *testing.T, a Algorithm, r Random) {
		x, y, z := r.Bytes(150), r.Bytes(150), r.Bytes(150)
		h := WriteAll(a.NewOurs(), x)
		c := Clone(h)
		WriteAll(h, y)
		WriteAll(c, z)
		WantEqual(t, "original", h.Sum(nil), a.StandardSum(x, y))
		WantEqual(t, "clone", c.Sum(nil), a.StandardSum(x, z))
		if reflect.TypeOf(c) != reflect.TypeOf(h) {
			t.Errorf("a %T was cloned to a %T", h, c)
		}
	})
}

func (algs Set) testSameShapeAsStandard(t *testing.T) {
	algs.ForEach(t, func(t *testing.T, a Algorithm, _ Random) {
		ours, std := a.NewOurs(), a.NewStandard()
		if reflect.TypeOf(ours) == reflect.TypeOf(std) && !UsesStandardLibrary() {
			t.Fatal("package crypto returns our digest, though register is not imported")
		}
		if ours.Size() != std.Size() || ours.BlockSize() != std.BlockSize() {
			t.Errorf("sizes %d and %d, want %d and %d", ours.Size(), ours.BlockSize(), std.Size(), std.BlockSize())
		}
		if !HasMethodsOf(ours, std) || !CanClone(ours) {
			t.Errorf("methods %v, want %v with Clone", MethodNames(ours), MethodNames(std))
		}
	})
}
