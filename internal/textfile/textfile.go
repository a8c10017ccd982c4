// Package textfile turns the bytes of a file that a person saved into text, and
// names the characters in it that the person cannot see.
package textfile

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8 with no byte-order mark. It reads UTF-8, and
// UTF-16 that starts with a mark. Anything else is an error with its line.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	// Zero bytes are valid UTF-8, but they come of a binary file or of UTF-16 with no mark.
	if text, _, zero := bytes.Cut(text, []byte{0}); zero || err != nil {
		return nil, fmt.Errorf("line %d is not UTF-8 text; save the file as UTF-8", 1+bytes.Count(text, []byte("\n")))
	}
	return text, nil
}
