package setup

import (
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAModTableIsAddedAsTheFileWasSaved(t *testing.T) {
	const before = "version = 1\r\n# Größe"
	const after = before + "\r\n\r\n[mod]\r\nid = \"зима\"\r\nversion = \"1.0.0\"\r\nbase = [\"a.pak\", \"b \\\"c\\\".pak\"]\r\n"
	wide := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for saved, want := range map[string]string{before: after, "\ufeff" + before: "\ufeff" + after, wide(before): wide(after)} {
		if got, err := withMod([]byte(saved), "зима", []string{"a.pak", `b "c".pak`}); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v", saved, got, err)
		}
	}
}
