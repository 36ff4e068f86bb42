package fileengine

import (
	"io"
	"sync"
)

const (
	// readAheadSize is how much of one file the disk reads before it turns to another. A
	// spinning disk takes about ten times as long for this as for a seek.
	readAheadSize = 16 << 20

	// A file is mapped mappingSize bytes at a time, and only while minMappingSize bytes are
	// left. Mapping less costs more than copying it does.
	mappingSize    = 2 << 20
	minMappingSize = 512 << 10
)

// A version is what the engine compares to see whether a file has changed.
type version struct {
	size    int64
	modTime int64 // in nanoseconds
}

// A localFile is a regular file that the engine has opened by its path.
type localFile struct {
	handle
	version         // as it was when the file was opened
	offset    int64 // where the next piece starts
	pieceSize int

	disk      *sync.Mutex
	requested int64 // where the bytes end that the system has been asked to read ahead

	mayMap   bool
	mapping  []byte // nil, or the mapped part of the file
	unhashed []byte // the end of mapping, from offset on
}

// Read reads the next bytes. Only a read of no bytes is the end, since some file systems
// understate a file's size. If the file has changed, the error there is ErrChanged.
func (f *localFile) Read(p []byte) (int, error) {
	f.readAhead()
	n, err := f.handle.Read(p)
	f.offset += int64(n)
	if err != io.EOF {
		return n, err
	}
	now, err := f.currentVersion()
	switch {
	case err != nil:
		return n, err
	case now != f.version:
		return n, ErrChanged
	}
	return n, io.EOF
}

// readAhead asks the system for the next readAheadSize bytes, once f has used up those that
// it asked for before. Otherwise a disk would seek for each piece of a round. For bytes that
// are already cached, asking costs next to nothing.
func (f *localFile) readAhead() {
	if f.offset >= f.requested && f.size-f.offset > maxPieceSize {
		f.requested = min(f.offset+readAheadSize, f.size)
		f.request(f.offset, f.requested)
	}
}

// request asks the system to read the bytes from start to end into its cache. It holds the
// run's lock, so that no other file's requests come between them.
func (f *localFile) request(start, end int64) {
	f.disk.Lock()
	defer f.disk.Unlock()
	f.willNeed(start, end)
}

// mappedPiece returns the next piece as mapped memory, which is valid until the next call.
// It returns nil if the rest of the file is to be read instead.
func (f *localFile) mappedPiece() ([]byte, error) {
	if !f.mayMap {
		return nil, nil
	}
	if len(f.unhashed) == 0 && !f.mapNext() {
		return nil, f.skipTo(f.offset)
	}
	piece := f.unhashed[:f.pieceSize]
	f.unhashed, f.offset = f.unhashed[f.pieceSize:], f.offset+int64(f.pieceSize)
	return piece, nil
}

// mapNext maps the next whole pieces in place of the last, and reports whether it could.
func (f *localFile) mapNext() bool {
	f.unmap()
	length := int(min(f.size-f.offset, mappingSize)) &^ (f.pieceSize - 1)
	if length < minMappingSize {
		return false
	}
	// A goroutine that waits for the disk in a page fault holds up the garbage collector,
	// and with it the whole program. So wait in a system call, for the last byte.
	f.readAhead()
	var last [1]byte
	if _, err := f.handle.ReadAt(last[:], f.offset+int64(length)-1); err != nil {
		return false
	}
	f.mapping = f.mapRange(f.offset, length)
	f.unhashed = f.mapping
	return f.mapping != nil
}

func (f *localFile) unmap() {
	if f.mapping != nil {
		unmapRange(f.mapping)
		f.mapping, f.unhashed = nil, nil
	}
}

// skipTo makes f go on from offset, with plain reads.
func (f *localFile) skipTo(offset int64) error {
	f.unmap()
	f.mayMap, f.offset = false, offset
	if offset == 0 { // Nothing has been read yet, and some files cannot seek.
		return nil
	}
	_, err := f.Seek(offset, io.SeekStart)
	return err
}

// Close never fails, because closing a file that was only read cannot lose anything.
func (f *localFile) Close() error {
	f.unmap()
	f.handle.Close()
	return nil
}
