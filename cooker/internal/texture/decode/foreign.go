package decode

import (
	"errors"
	"fmt"

	"github.com/galley/galley/cooker/problem"
)

// foreignError is that of a sound file, in a form that Galley cannot hold or decode.
type foreignError struct{ problem problem.Problem }

func (e foreignError) Error() string { return e.problem.Error() }
func (e foreignError) Unwrap() error { return e.problem }

// ForeignFix is the fix for a file that IsForeign.
const ForeignFix = "to cook it, save it as one 2D image or cube map: a KTX2 or DDS in BC1 to BC7 or a plain format, or an EXR with only R, G, B and A"

// foreign takes what completes "the file".
func foreign(format, cause string, args ...any) error {
	return foreignError{problem.Problem{
		Message: fmt.Sprintf("the %s %s, which Galley does not cook", format, fmt.Sprintf(cause, args...)),
		Fix:     ForeignFix,
	}}
}

// IsForeign reports whether a file's header says that it is a GPU texture or an
// HDR image of a kind that Open refuses, though nothing is wrong with it. The rest of
// the file may be left out.
func IsForeign(head []byte) bool {
	_, err := Open(head)
	return errors.As(err, new(foreignError))
}
