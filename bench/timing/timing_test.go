package main

import (
	"crypto"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/hashtest"
)

// No test here looks at a real time.

func TestWelch(t *testing.T) {
	of := func(xs ...float64) (m moments) {
		for _, x := range xs {
			m.add(x)
		}
		return m
	}
	// Means of 2 and 7, variances of 1 and 20/3.
	want := -5 / math.Sqrt(1.0/3+20.0/3/4)
	if got := welch(of(1, 2, 3), of(4, 6, 8, 10)); math.Abs(got-want) > 1e-12 {
		t.Errorf("t is %v, want %v", got, want)
	}
	if few, flat := welch(of(1), of(4, 6)), welch(of(3, 3), of(3, 3)); few != 0 || flat != 0 {
		t.Errorf("without evidence t is %v and %v, want 0", few, flat)
	}
}

// synthetic is a trial on a machine that drifts and is interrupted, in which
// the random class takes longer by leak.
func synthetic(name string, control bool, leak time.Duration) *trial {
	t := &trial{subject: subject{name: name, control: control}}
	random := rand.New(rand.NewPCG(1, 2))
	classes, times := make([]int, roundSize), make([]time.Duration, roundSize)
	for round := range time.Duration(20) {
		for i := range times {
			classes[i] = random.IntN(2)
			times[i] = 500*(round+1) + time.Duration(random.IntN(20)) + leak*time.Duration(classes[i])
			if random.IntN(50) == 0 {
				times[i] += time.Millisecond
			}
		}
		t.record(classes, times)
	}
	return t
}

func TestVerdicts(t *testing.T) {
	for _, tt := range []struct {
		control, call time.Duration
		status        int
		verdict       string
	}{
		{1, 0, 0, "No leak showed"},
		{-1, 0, 0, "No leak showed"},
		{1, 1, 1, "in: call ("},
		{0, -1, 1, "in: call ("},
		{0, 0, 3, "too noisy"},
	} {
		var out strings.Builder
		status := report(&out, []*trial{synthetic("control", true, tt.control), synthetic("call", false, tt.call)})
		if status != tt.status || !strings.Contains(out.String(), tt.verdict) {
			t.Errorf("%+v: status %d after\n%s", tt, status, &out)
		}
	}
}

func TestRoundHasBothClasses(t *testing.T) {
	var fixed, random float64
	secret := make([]byte, 16)
	tr := &trial{plan: *kernel.Active(), repeats: 1, subject: subject{secret: secret, prepare: func() {}, call: func() {
		if slices.Max(secret) == 0 {
			fixed++
		} else {
			random++
		}
	}}}
	tr.round(rand.NewChaCha8([32]byte{}))
	whole := tr.classes[len(keptFractions)-1]
	if whole[0].n != fixed || whole[1].n != random || min(fixed, random) < roundSize/3 {
		t.Errorf("%v fixed and %v random secrets, counted as %v and %v", fixed, random, whole[0].n, whole[1].n)
	}
}

func TestForgeryClasses(t *testing.T) {
	var got, tag []byte
	s := forgery("", newKey(crypto.SHA256), func(guess, right []byte) bool {
		got, tag = guess, right
		return false
	})
	for secret, firstWrong := range map[byte]int{0: 31, 1: 0} {
		s.secret[0] = secret
		s.prepare()
		s.call()
		if !slices.Equal(got[:firstWrong], tag[:firstWrong]) || got[firstWrong] == tag[firstWrong] {
			t.Errorf("%x should first differ from %x at byte %d", got, tag, firstWrong)
		}
	}
}

func TestTableShowsTheWorstKernel(t *testing.T) {
	trials := []*trial{synthetic("call", false, 0), synthetic("call", false, 1), synthetic("call", false, 0)}
	for i, id := range []kernel.ID{kernel.SHA1Portable, kernel.SHA256Portable, kernel.SHA512Portable} {
		trials[i].kernel = id
	}
	var out strings.Builder
	report(&out, trials)
	for _, want := range []string{"| call | 3 |", "| SHA256Portable |", "in: call on SHA256Portable ("} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
}

func TestVerifyBatchClasses(t *testing.T) {
	s := verifyBatch(crypto.SHA256, 2)
	lastByte, lastCoin := 2*32-1, 2*32+1
	for _, tt := range []struct {
		set  []int
		want bool
	}{{nil, true}, {[]int{lastByte}, true}, {[]int{0, lastCoin}, true}, {[]int{lastByte, lastCoin}, false}} {
		clear(s.secret)
		for _, i := range tt.set {
			s.secret[i] = 1
		}
		s.prepare()
		if s.call(); verdict != tt.want {
			t.Errorf("with the secret's bytes %v set, the verdict is %v", tt.set, verdict)
		}
	}
}

func TestEveryKernelGetsItsWork(t *testing.T) {
	native := *kernel.Active()
	calls := map[kernel.ID][]string{}
	for _, s := range subjects() {
		newTrial(s) // it makes the call
		calls[s.kernel] = append(calls[s.kernel], s.name)
	}
	if *kernel.Active() != native {
		t.Error("a trial left its plan behind")
	}
	for id := range kernel.Usable(native.CPU.Features) {
		info := id.Info()
		choice := hashtest.Favouring(kernel.Active().CPU, id).Families[info.Family]
		first, count := choice.Next(info.Lanes)
		if first != id || count != info.Lanes || choice.Bulk != id || choice.MinBatch > info.Lanes {
			t.Errorf("%v does not get a batch of %d: %+v", id, info.Lanes, choice)
		}
		if info.Lanes == 1 && choice.Stream != id {
			t.Errorf("one message runs on %v, not %v", choice.Stream, id)
		}
		if (info.Lanes == 1 || info.Jobs&kernel.PadsJob != 0) && choice.Pads != id {
			t.Errorf("a key runs on %v, not %v", choice.Pads, id)
		}
		for _, want := range []string{"VerifyBatch", "HMAC", "PBKDF2"} {
			if !slices.Contains(calls[id], want) {
				t.Errorf("%s is not timed on %v", want, id)
			}
		}
	}
}
