package vfs

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/charmap"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// memberName checks an entry, and returns its name or "" if it is not mounted.
func memberName(member *zip.File) (string, error) {
	name := decodeName(member)
	elements := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	if slices.Contains(elements, "..") {
		return "", fmt.Errorf(`entry %q has ".." in its path`, name)
	}
	clean, err := asset.CleanPath(name)
	namesFolder := elements[len(elements)-1] == "" || clean == "."
	switch {
	case err != nil:
		return "", err
	case clean != "." && slices.ContainsFunc(strings.Split(clean, "/"), isLitter):
		return "", nil
	case !hasContent(member) && (namesFolder || member.Mode().IsDir()):
		return "", nil
	case namesFolder:
		return "", fmt.Errorf("entry %q holds %d bytes, and has the name of a folder", name, member.UncompressedSize64)
	case member.Mode()&fs.ModeSymlink != 0:
		return "", fmt.Errorf("entry %q is a symbolic link; zip the file that it leads to", name)
	case member.Flags&1 != 0:
		return "", fmt.Errorf("entry %q is encrypted", name)
	case member.UncompressedSize64 > pack.MaxInflated:
		return "", fmt.Errorf("entry %q inflates to %d bytes, past the limit of %d", name, member.UncompressedSize64, pack.MaxInflated)
	}
	return name, nil
}

// hasContent does not go by the size alone, which for a folder may be that on its disk.
func hasContent(member *zip.File) bool { return member.UncompressedSize64 > 0 && member.CRC32 != 0 }

// decodeName returns an entry's name in UTF-8.
func decodeName(member *zip.File) string {
	if name := unicodePath(member); name != "" {
		return name
	}
	if utf8.ValidString(member.Name) {
		return member.Name
	}
	// In the code pages of Japan and China, a letter's second byte may be that of a
	// backslash. Nothing says which page a zip has, but a separator there would turn
	// the file into a dot file or a folder, and lose it.
	name := []byte(member.Name)
	for i := 1; i < len(name) && hasContent(member); i++ {
		if name[i] == '\\' && name[i-1] >= utf8.RuneSelf && (i+1 == len(name) || name[i+1] == '.') {
			name[i] = '_'
		}
	}
	// The zip format's own encoding. Every byte has a character in it.
	decoded, _ := charmap.CodePage437.NewDecoder().Bytes(name)
	return string(decoded)
}

// unicodePath returns the name in an entry's Unicode Path field (APPNOTE.TXT 4.6.9),
// or "". The field has a version, the CRC of the plain name, and the name in UTF-8.
// The CRC shows when a tool that does not know the field has renamed the entry.
func unicodePath(member *zip.File) string {
	const tag, version, headSize, nameStart = 0x7075, 1, 4, 5
	for extra := member.Extra; len(extra) >= headSize; {
		end := headSize + int(binary.LittleEndian.Uint16(extra[2:]))
		if end > len(extra) {
			break
		}
		field := extra[headSize:end]
		if binary.LittleEndian.Uint16(extra) == tag && len(field) > nameStart && field[0] == version &&
			binary.LittleEndian.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(member.Name)) && utf8.Valid(field[nameStart:]) {
			return string(field[nameStart:])
		}
		extra = extra[end:]
	}
	return ""
}
