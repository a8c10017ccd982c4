package leveldoc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/galley/galley/internal/tomldoc"
)

// Error is one fault in a source.
type Error struct {
	Line    int
	Message string
}

func (e Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Errors are a source's faults, in order of line.
type Errors []Error

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// faultOf returns an error of tomldoc's as an Error, and nil as nil.
func faultOf(err error) *Error {
	if err == nil {
		return nil
	}
	fault, _ := errors.AsType[tomldoc.Error](err)
	return &Error{fault.Line, fault.Message}
}
