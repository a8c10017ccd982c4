package obj

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/shipping"
)

// objectFileStarts begin what compilers write under the same extension: COFF for
// x86, x86-64 and ARM64, its large form, ELF, Mach-O and LLVM's bitcode.
var objectFileStarts = []string{"\x4c\x01", "\x64\x86", "\x64\xaa", "\x00\x00\xff\xff", "\x7fELF", "\xcf\xfa\xed\xfe", "BC\xc0\xde"}

// Peek names a file's material libraries, and tells a compiler's .obj from a model.
func Peek(source *io.SectionReader) (found shipping.Peek) {
	var start [4]byte
	_, _ = source.ReadAt(start[:], 0) // What a short file lacks stays zero.
	startsWith := func(prefix string) bool { return bytes.HasPrefix(start[:], []byte(prefix)) }
	if slices.ContainsFunc(objectFileStarts, startsWith) {
		return shipping.Peek{Foreign: true}
	}
	blocks := bufio.NewScanner(source)
	size := min(source.Size()+1, chunkBytes)
	if startsWith("\xff\xfe") || startsWith("\xfe\xff") {
		size = source.Size() + 1 // UTF-16 can be decoded only from its start.
		blocks.Split(wholeText)
	} else {
		blocks.Split(wholeLines)
	}
	blocks.Buffer(make([]byte, size), math.MaxInt)
	for blocks.Scan() {
		found.Reads = append(found.Reads, librariesIn(blocks.Bytes())...)
	}
	slices.Sort(found.Reads)
	return shipping.Peek{Reads: slices.Compact(found.Reads), Broken: blocks.Err() != nil}
}

func wholeText(data []byte, atEnd bool) (advance int, block []byte, err error) {
	if atEnd && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func wholeLines(data []byte, atEnd bool) (advance int, block []byte, err error) {
	if end := bytes.LastIndexAny(data, "\r\n") + 1; end > 0 && !atEnd {
		return end, data[:end], nil
	}
	return wholeText(data, atEnd)
}

// librariesIn looks only at the lines that have the last letter of "mtllib", which
// no line of numbers has.
func librariesIn(block []byte) (names []string) {
	hasB := func(text []byte) bool { return bytes.IndexByte(text, 'b') >= 0 || bytes.IndexByte(text, 'B') >= 0 }
	if !hasB(block) {
		return nil
	}
	text, _ := logicalLines(block, nil) // The import reports what is not text.
	for line := range bytes.Lines(text) {
		if line[0] == 'v' || line[0] == 'f' || !hasB(line) {
			continue
		}
		if keyword, argument := cutStatement(string(line)); keyword == "mtllib" {
			for _, name := range libraryNames(argument) {
				if library, err := new(file).relativePath(name); err == nil {
					names = append(names, library)
				}
			}
		}
	}
	return names
}
