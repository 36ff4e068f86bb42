package digest_test

import (
	"testing"

	"github.com/hashcore/hashcore/hkdf"
	"github.com/hashcore/hashcore/hmac"
	"github.com/hashcore/hashcore/internal/kernel"
	"github.com/hashcore/hashcore/internal/testing/shatest"
	"github.com/hashcore/hashcore/pbkdf2"
)

func TestSingleCallsRunThePlannedKernel(t *testing.T) {
	for _, a := range shatest.Algorithms {
		id, k, msg := shatest.AbsentKernel(t, a), a.NewKey(nil), make([]byte, 200)
		stream, pads := func(c *kernel.FamilyPlan) { c.Stream = id }, func(c *kernel.FamilyPlan) { c.Pads = id }
		chain := func(c *kernel.FamilyPlan) { c.Assignments[1].ID = id }

		// The kernel function that finishes an HMAC serves only untruncated digests.
		mac := kernel.StreamJob
		if !a.IsTruncated() {
			mac = kernel.MACJob
		}
		for _, c := range []struct {
			name   string
			change func(*kernel.FamilyPlan)
			job    kernel.Job
			call   func()
		}{
			{"Sum", stream, kernel.StreamJob, func() { a.Sum(msg) }},
			{"Write", stream, kernel.StreamJob, func() { a.NewOurs().Write(msg) }},
			{"Hash.Sum", stream, kernel.StreamJob, func() { a.NewOurs().Sum(nil) }},
			{"a batch of one", stream, kernel.StreamJob, func() { a.SumBatch(msg[:a.Size()], [][]byte{nil}) }},
			{"one chunk", stream, kernel.StreamJob, func() { a.AppendChunks(nil, a.NewOurs(), msg, 999) }},
			{"hmac.Append", pads, kernel.PadsJob, func() { hmac.Append(nil, a.Hash, nil, msg) }},
			{"hmac.New", pads, kernel.PadsJob, func() { hmac.New(a.NewOurs, nil) }},
			{"hmac.NewKey", pads, kernel.PadsJob, func() { a.NewKey(nil) }},
			{"a long key", pads, kernel.PadsJob, func() { a.NewKey(msg) }},
			{"Key.Append", stream, mac, func() { k.Append(nil, msg) }},
			{"Key.Verify", stream, mac, func() { k.Verify(msg[:a.Size()], msg) }},
			{"Key.New", stream, mac, func() { k.New().Sum(nil) }},
			{"hkdf.Extract", pads, kernel.PadsJob, func() { hkdf.Extract(a.NewOurs, msg, nil) }},
			{"hkdf.Expand", stream, mac, func() { hkdf.Expand(a.NewOurs, nil, "", 1) }},
			{"hkdf.Key", stream, mac, func() { hkdf.Key(a.NewOurs, nil, nil, "", 1) }},
			{"pbkdf2.Key", pads, kernel.PadsJob, func() { pbkdf2.Key(a.NewOurs, "", nil, 2, 1) }},
			{"pbkdf2.Key", chain, kernel.ChainsJob, func() { pbkdf2.Key(a.NewOurs, "", nil, 2, 1) }},
		} {
			if got := shatest.RequestedJob(a, c.change, c.call); got != c.job {
				t.Errorf("%v, %s: asked for the jobs %b, want %v", a, c.name, got, c.job)
			}
		}
	}
}
