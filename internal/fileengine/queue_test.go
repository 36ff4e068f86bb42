package fileengine

import (
	"errors"
	"io/fs"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// queueOf returns a queue for two workers of three lanes, with count unopened tasks.
func queueOf(count int) *queue {
	q := newQueue(2, 3)
	for range count {
		q.add(new(task))
	}
	return q
}

// takeAll takes tasks from q until it gives no more.
func takeAll(q *queue) (taken []*task) {
	for t, _ := q.take(); t != nil; t, _ = q.take() {
		taken = append(taken, t)
	}
	return taken
}

func TestQueueSharesLongFilesAndLimitsOpenOnes(t *testing.T) {
	q := queueOf(10)
	taken := takeAll(q)
	opened := len(taken)
	first, _ := q.exchange(taken, 0)
	second, _ := q.exchange(nil, 0)
	if opened != 6 || len(first.long) != 3 || len(second.long) != 3 {
		t.Errorf("opened %d files and dealt %d and %d, want 6, 3 and 3", opened, len(first.long), len(second.long))
	}
}

// Files that were slow and have recovered come on top of those that fill the lanes.
func TestShareNeverExceedsTheLanes(t *testing.T) {
	if next, _ := queueOf(0).exchange(make([]*task, 20), 0); len(next.long) != 3 {
		t.Errorf("a worker of three lanes was dealt %d files", len(next.long))
	}
}

func TestOpenIsTriedAgainUntilItFailsAlone(t *testing.T) {
	q := queueOf(6)
	q.take()
	q.take()
	third, p := q.take()
	if third.Err = syscall.EMFILE; !q.notOpened(third, p) {
		t.Fatal("gave up while two files were open")
	}
	if next, _ := q.take(); next != nil {
		t.Fatal("tried again before any file had closed")
	}
	q.closed()
	next, p := q.take()
	if next != third || p.exclusive {
		t.Fatal("the task that failed is not the next, or is said to be alone")
	}
	q.closed()
	if third.Err = syscall.ENFILE; !q.notOpened(third, p) {
		t.Fatal("gave up although another file was open during the attempt")
	}
	if next, p := q.take(); next != third || q.notOpened(third, p) {
		t.Fatal("did not give up on a file that failed alone")
	}
}

func TestLimitRecoversAfterAShortage(t *testing.T) {
	q := queueOf(1000)
	first, p := q.take()
	first.Err = syscall.EMFILE
	q.notOpened(first, p)
	for range 5 * successesToRaiseLimit {
		q.take()
		q.closed()
	}
	if opened := len(takeAll(q)); opened != 6 {
		t.Errorf("%d files may be open, want all 6 again", opened)
	}
}

func TestWithDescriptorWaitsForAFileToClose(t *testing.T) {
	e, tries := New(Config{}), 0
	e.queue.add(new(task))
	e.queue.take()
	var closed atomic.Bool
	err := e.WithDescriptor(func() error {
		if tries++; tries == 1 {
			time.AfterFunc(10*time.Millisecond, func() {
				closed.Store(true)
				e.queue.closed()
			})
		} else if !closed.Load() {
			t.Error("tried again while the file was open")
		}
		return &fs.PathError{Err: syscall.EMFILE}
	})
	if tries != 2 || !errors.Is(err, syscall.EMFILE) {
		t.Errorf("%d tries and %v, want 2 and the error", tries, err)
	}
}
