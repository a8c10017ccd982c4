package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

func init() { scriptCommands["resave"] = scriptResave }

// resave FORM FILE... writes files of UTF-8 and LF again, as some program would.
func scriptResave(ts *testscript.TestScript, _ bool, args []string) {
	onWindows := func(e encoding.Encoding) func(string) string {
		return func(text string) string {
			encoded, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			ts.Check(err)
			return encoded
		}
	}
	forms := map[string]func(string) string{
		"crlf":       onWindows(unicode.UTF8),
		"utf8-mark":  onWindows(unicode.UTF8BOM),
		"utf16":      onWindows(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"utf16-big":  onWindows(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"utf16-bare": onWindows(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"ansi":       onWindows(charmap.Windows1252),
		"decomposed": norm.NFD.String,
		"trimmed":    strings.TrimSpace,
		"padded":     func(text string) string { return "\n" + strings.ReplaceAll(text, "\n", "  \n\n") },
	}
	for _, name := range args[1:] {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(forms[args[0]](ts.ReadFile(name))), 0o666))
	}
}
