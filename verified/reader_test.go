package verified

import (
	"bytes"
	"crypto"
	"io"
	"math"
	"testing"
	"testing/iotest"

	"github.com/hashcore/hashcore/internal/testing/shatest"
)

func TestReaderPassesIotest(t *testing.T) {
	for _, size := range []int{0, 1, 1000, segmentSize, 2*segmentSize + 1} {
		s := newSample(crypto.SHA256, size)
		f, _ := s.mustOpen(t)
		if err := iotest.TestReader(f.Reader(), s.data); err != nil {
			t.Errorf("the Reader of %d bytes: %v", size, err)
		}
		// Given a ReadAt, iotest also reads each byte by itself, and so hashes a segment for each.
		if size <= 1000 {
			if err := iotest.TestReader(io.NewSectionReader(f, 0, f.Size()), s.data); err != nil {
				t.Errorf("the File of %d bytes: %v", size, err)
			}
		}
	}
}

func TestReaderBehavesAsABytesReader(t *testing.T) {
	useFourWorkers(t)
	s := newSample(crypto.SHA256, largeSize)
	f, _ := s.mustOpen(t)
	ours, model, r := f.Reader(), bytes.NewReader(s.data), shatest.NewRandom(1)
	for step := range 300 {
		if r.IntN(3) == 0 {
			offset, whence := int64(r.OneOf(0, 1, 5000, segmentSize, r.IntN(largeSize))*r.OneOf(1, -1)), r.IntN(4)
			got, err := ours.Seek(offset, whence)
			if want, wantErr := model.Seek(offset, whence); got != want || (err == nil) != (wantErr == nil) {
				t.Fatalf("step %d: Seek gave %d and %v, want %d and %v", step, got, err, want, wantErr)
			}
			continue
		}
		length := r.OneOf(1, 100, 4096, segmentSize, 70_000)
		if step%30 == 0 {
			length = maxWindow + r.OneOf(-1, 0, 1)
		}
		got, want := make([]byte, length), make([]byte, length)
		n, err := io.ReadFull(ours, got)
		if wantN, wantErr := io.ReadFull(model, want); n != wantN || err != wantErr || !bytes.Equal(got, want) {
			t.Fatalf("step %d: got %d bytes and %v, want %d and %v", step, n, err, wantN, wantErr)
		}
	}
	ours.Seek(math.MaxInt64, io.SeekStart)
	if n, err := ours.Read(make([]byte, 1)); n != 0 || err != io.EOF {
		t.Errorf("at the largest offset, Read gave %d and %v", n, err)
	}
	if _, err := ours.Seek(1, io.SeekCurrent); err == nil {
		t.Error("Seek went past the largest offset")
	}
}

func TestSmallReadsInOrderFillTheLanes(t *testing.T) {
	s := newSample(crypto.SHA256, largeSize)
	h, reads := newHost(s.data), 0
	f, err := Open(t.Context(), h, s.size(), s.digest, Options{Index: s.index, Workers: 1})
	if err != nil {
		t.Fatal(err)
	}
	h.bytesRead.Store(0)
	h.source = readerFunc(func(p []byte, offset int64) (int, error) {
		reads++
		return bytes.NewReader(s.data).ReadAt(p, offset)
	})
	r := f.Reader()
	var got bytes.Buffer
	_, err = io.CopyBuffer(struct{ io.Writer }{&got}, struct{ io.Reader }{r}, make([]byte, 1000))
	if err != nil || !bytes.Equal(got.Bytes(), s.data) || h.bytesRead.Load() != s.size() || reads > 16 {
		t.Errorf("got %d bytes and %v, from %d bytes in %d reads", got.Len(), err, h.bytesRead.Load(), reads)
	}

	h.bytesRead.Store(0)
	r.Seek(5*segmentSize+1, io.SeekStart)
	if _, err := r.Read(make([]byte, 1000)); err != nil || h.bytesRead.Load() != segmentSize {
		t.Errorf("a short read after a seek gave %v and read %d bytes", err, h.bytesRead.Load())
	}
}

func TestReaderGivesAllThatComesBeforeAChange(t *testing.T) {
	s := newSample(crypto.SHA256, 20*segmentSize)
	f, h := s.mustOpen(t)
	h.source = bytes.NewReader(changedAt(s.data, 11*segmentSize+5))
	r := f.Reader()
	got, err := io.ReadAll(r)
	if wantMismatch(t, "Read", err); !bytes.Equal(got, s.data[:11*segmentSize]) {
		t.Errorf("got %d bytes before the change, want %d", len(got), 11*segmentSize)
	}
	_, err = checkedReadAt(t, readerFunc(func(p []byte, _ int64) (int, error) { return r.Read(p) }), s.data, len(got), 100)
	wantMismatch(t, "the next Read", err)

	h.source = bytes.NewReader(s.data)
	if rest, err := io.ReadAll(r); err != nil || !bytes.Equal(rest, s.data[len(got):]) {
		t.Errorf("after the file was restored: %d bytes, %v", len(rest), err)
	}
}

// A limitedWriter takes room bytes, and then returns short counts with err.
type limitedWriter struct {
	room int
	err  error
}

func (w *limitedWriter) Write(p []byte) (int, error) {
	n := min(len(p), w.room)
	if w.room -= n; n < len(p) {
		return n, w.err
	}
	return n, nil
}

func TestCopyGoesOnWhereItsWriterFailed(t *testing.T) {
	s := newSample(crypto.SHA256, 3*segmentSize+1)
	f, _ := s.mustOpen(t)
	for cause, want := range map[error]error{errDisk: errDisk, nil: io.ErrShortWrite} {
		r := f.Reader()
		if n, err := io.Copy(&limitedWriter{20_000, cause}, r); n != 20_000 || err != want {
			t.Errorf("got %d and %v, want 20000 and %v", n, err, want)
		}
		var rest bytes.Buffer
		if n, err := io.Copy(&rest, r); n != s.size()-20_000 || err != nil || !bytes.Equal(rest.Bytes(), s.data[20_000:]) {
			t.Errorf("the rest has %d bytes and gave %v", n, err)
		}
	}
}
