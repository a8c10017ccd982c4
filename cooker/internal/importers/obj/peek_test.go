package obj_test

import (
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/cooker/internal/importers/obj"
	"github.com/galley/galley/cooker/internal/shipping"
)

func peek(text string) shipping.Peek {
	return obj.Peek(io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))))
}

func TestPeekNamesLibraries(t *testing.T) {
	text := "# mtllib no.mtl\nmtllib a b.mtl\n" + strings.Repeat("v 0.5 0.5 0.5\n", 100_000) + " MTLLIB C:\\art\\c.mtl"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for i, saved := range []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", "\r"), wide} {
		if got := peek(saved); !slices.Equal(got.Reads, []string{"a b.mtl", "c.mtl"}) || got.Foreign || got.Broken {
			t.Errorf("form %d: %+v", i, got)
		}
	}
	if !peek("\x64\x86\x03\x00").Foreign || peek("").Foreign {
		t.Error("only a compiler's file is foreign")
	}
}
