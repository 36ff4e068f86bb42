package rows

import (
	"strings"
	"testing"
)

func TestPooledAndBatchedLoadsAgree(t *testing.T) {
	l := newLoad(9, 8<<10, 1<<20)
	if err := l.against(l.batchedByHand()).Agree(); err != nil {
		t.Error(err)
	}
}

func TestWriteDelaysCoverEveryLoad(t *testing.T) {
	if report := reportWriteDelays(0); strings.Count(report, " pooled:") != 4 {
		t.Errorf("want 4 pooled loads in %s", report)
	}
}
