package tomldoc

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/internal/textfile"
)

// Mark is the byte-order mark.
const Mark = "\ufeff"

// Format is how a file was saved.
type Format struct {
	// Marks are the byte-order marks to write before the text in UTF-8.
	Marks string
	// LineEnd is that of the first line.
	LineEnd string

	// utf16 is nil for UTF-8. It writes a mark of its own.
	utf16 encoding.Encoding
}

// Decode returns a file's text, in UTF-8 and with no byte-order mark.
func Decode(data []byte) (string, Format, error) {
	decoded, err := textfile.Decode(data)
	// A tool that adds a mark may not look for one first.
	text := bytes.TrimLeft(decoded, Mark)
	f := Format{Marks: string(decoded[:len(decoded)-len(text)]), LineEnd: "\n"}
	switch {
	case bytes.HasPrefix(data, []byte(Mark)):
		f.Marks += Mark
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		f.utf16 = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		f.utf16 = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		f.LineEnd = "\r\n"
	}
	return string(text), f, err
}

// Encode is the reverse of Decode. It leaves the text's line ends as they are.
func (f Format) Encode(text string) ([]byte, error) {
	data := []byte(f.Marks + text)
	if f.utf16 == nil {
		return data, nil
	}
	return f.utf16.NewEncoder().Bytes(data)
}
