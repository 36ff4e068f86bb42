package digest

import (
	"encoding"
	"hash"
	"reflect"
	"strings"
	"unsafe"

	"github.com/hashcore/hashcore/internal/kernel"
)

// FromStandard returns a Digest that has had the same input as h, if h is a SHA-1 or
// SHA-2 digest of the standard library. It does not change h.
func FromStandard(h hash.Hash) (d Digest, ok bool) {
	// A hash from elsewhere may marshal like a standard one and still compute something else.
	if path := packageOf(h); !strings.HasPrefix(path, "crypto/") && !strings.HasPrefix(path, "vendor/") {
		return d, false
	}
	var buffer [kernel.MaxMarshaledSize]byte
	state := marshalStandard(h, &buffer)
	for _, d.alg = range kernel.Algorithms {
		if len(state) == d.alg.MarshaledSize() && string(state[:kernel.IdentifierSize]) == d.alg.Identifier() {
			ok = d.UnmarshalBinary(state) == nil
			return d, ok
		}
	}
	return Digest{}, false
}

// packageOf returns the import path of the type that h points to, or "" if h is not
// a pointer. Paths under "vendor/" are those that a toolchain's own library includes.
func packageOf(h hash.Hash) string {
	if t := reflect.TypeOf(h); t != nil && t.Kind() == reflect.Pointer {
		return t.Elem().PkgPath()
	}
	return ""
}

// marshalStandard returns the marshalled state of h, a hash of the standard library,
// in buffer. It returns nil if h cannot be marshalled.
//
// The compiler assumes that a call through an interface keeps its receiver and its
// arguments. That would move every prefix of a batch to the heap, our own digests
// too. The standard AppendBinary keeps neither, so it is safe to hide both.
func marshalStandard(h hash.Hash, buffer *[kernel.MaxMarshaledSize]byte) []byte {
	appender, ok := (*(*hash.Hash)(hideFromEscapeAnalysis(unsafe.Pointer(&h)))).(encoding.BinaryAppender)
	if !ok {
		return nil
	}
	state, err := appender.AppendBinary(hiddenBuffer(buffer)[:0])
	if err != nil {
		return nil
	}
	return buffer[:copy(buffer[:], state)]
}

// hiddenBuffer returns buffer as a slice that a method of a standard digest may use
// during its call, without the compiler moving buffer to the heap.
func hiddenBuffer(buffer *[kernel.MaxMarshaledSize]byte) []byte {
	return (*[kernel.MaxMarshaledSize]byte)(hideFromEscapeAnalysis(unsafe.Pointer(buffer)))[:]
}

// hideFromEscapeAnalysis returns p by way of an integer, which the compiler does not
// follow. It has a type parameter only because vet reports that conversion otherwise.
//
//go:nocheckptr
func hideFromEscapeAnalysis[P unsafe.Pointer](p P) P {
	address := uintptr(p)
	return P(address)
}
