package vfs_test

import (
	"archive/zip"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"strings"
	"testing"

	"github.com/galley/galley/vfs"
)

// withUnicodePath gives an entry the field, after another, as if it were made for the name madeFor.
func withUnicodePath(madeFor, name string) func(*zip.FileHeader) {
	return func(h *zip.FileHeader) {
		h.Extra = []byte{0xfe, 0xca, 1, 0, 0, 'u', 'p', byte(5 + len(name)), 0, 1}
		h.Extra = binary.LittleEndian.AppendUint32(h.Extra, crc32.ChecksumIEEE([]byte(madeFor)))
		h.Extra = append(h.Extra, name...)
	}
}

func TestNoEntryOfAZipIsGarbledOrLost(t *testing.T) {
	const russian, japanese = "\xac\xa8\xe0.txt", "\x94\x5c.txt" // in code pages 866 and 932
	for want, file := range map[string][]byte{
		"мир.txt":      zipOf(t, withUnicodePath(russian, "мир.txt"), russian),
		"能.txt":        zipOf(t, withUnicodePath(japanese, "能.txt"), japanese),
		"dir/żuk":      zipOf(t, withUnicodePath("dir/?uk", `dir\żuk`), "dir/?uk"),
		"renamed":      zipOf(t, withUnicodePath("former", "stale"), "renamed"),
		"empty field":  zipOf(t, withUnicodePath("empty field", ""), "empty field"),
		"no UTF-8":     zipOf(t, withUnicodePath("no UTF-8", "\xff"), "no UTF-8"),
		"cut field":    zipOf(t, func(h *zip.FileHeader) { h.Extra = []byte{'u', 'p', 9, 0, 1} }, "cut field"),
		"ö_.txt":       zipOf(t, nil, japanese),
		"dir/ö_":       zipOf(t, nil, "dir\\\x94\x5c"),
		"café/menu":    zipOf(t, nil, "caf\x82\\menu"),
		"not a folder": zipOf(t, func(h *zip.FileHeader) { h.SetMode(fs.ModeDir) }, "not a folder"),
	} {
		if got := listing(t, mount(t, vfs.Mount{Data: file})); got != want+"=text" {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEntryThatCannotBeHadIsNamed(t *testing.T) {
	for want, file := range map[string][]byte{
		`entry "../a" has ".."`:                       zipOf(t, withUnicodePath("a", "../a"), "a"),
		`entry "a\\" holds 4 bytes, and has the name`: zipOf(t, nil, `a\`),
		"a: it is compressed with Deflate64":          zipOf(t, func(h *zip.FileHeader) { h.Method = 9 }, "a"),
		"a: it is compressed with method 77":          zipOf(t, func(h *zip.FileHeader) { h.Method = 77 }, "a"),
	} {
		if err := firstError(vfs.Mount{Data: file}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
