package sha1

import "github.com/hashcore/hashcore/internal/digest"

// A clone or a marshalled state can stay on a user's stack only if the compiler
// inlines the method there. It makes the body of an internal package's method
// available to users only if that method is inlined in this package too. So this
// function, which is never called, mentions both methods.
var _ = func(d *digest.SHA1) {
	d.Clone()
	d.MarshalBinary()
}
