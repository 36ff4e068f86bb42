package verified

import "errors"

// ErrMismatch is in the error for a file that does not have its digest: the file has other
// bytes, ends too soon or, under [NewFS], is absent. Test for it with [errors.Is].
var ErrMismatch = errors.New("verified: the file does not match its digest")

var errNegativeOffset = errors.New("verified: the offset is negative")

// mask returns an error that has the text and the causes of err, except that it does not
// match hidden. Programs treat some errors as normal results, such as io.EOF as "complete",
// and an untrusted source must not be able to send those.
func mask(err, hidden error) error {
	if !errors.Is(err, hidden) {
		return err
	}
	return &maskedError{err, hidden}
}

// A maskedError is the result of [mask]. It has no Unwrap, through which [errors.Is] would
// find the hidden error.
type maskedError struct{ err, hidden error }

func (e *maskedError) Error() string        { return e.err.Error() }
func (e *maskedError) Is(target error) bool { return target != e.hidden && errors.Is(e.err, target) }
func (e *maskedError) As(target any) bool   { return errors.As(e.err, target) }
