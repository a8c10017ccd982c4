package vfs

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/charmap"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

func (l *layer) openZip(file storage) error {
	archive, err := zip.NewReader(file.file, int64(file.size))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("not a pack, a whole zip or a folder (%w)", err)
	}
	var members []*zip.File
	var files []looseFile
	var packed uint64
	for _, member := range archive.File {
		name, err := memberName(member)
		if err != nil {
			return err
		}
		if name == "" {
			continue
		}
		// Entries that share their bytes are how a small zip holds a huge content.
		packed += min(member.CompressedSize64, file.size)
		if packed > file.size {
			return fmt.Errorf("entry %q overlaps another, or lies past the end", name)
		}
		members = append(members, member)
		files = append(files, looseFile{name: name, size: int64(member.UncompressedSize64), stamp: int64(member.CRC32)})
	}
	return l.setFiles(Zip, files, func(i int) ([]byte, error) { return readMember(members[i]) })
}

// memberName checks an entry, and returns its name or "" if it is not mounted.
func memberName(member *zip.File) (string, error) {
	name := member.Name
	if !utf8.ValidString(name) {
		// The zip format's own encoding. Every byte has a character in it.
		name, _ = charmap.CodePage437.NewDecoder().String(name)
	}
	elements := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
	if slices.Contains(elements, "..") {
		return "", fmt.Errorf(`entry %q has ".." in its path`, name)
	}
	clean, err := asset.CleanPath(name)
	switch {
	case err != nil:
		return "", err
	case elements[len(elements)-1] == "" || member.Mode().IsDir() || slices.ContainsFunc(strings.Split(clean, "/"), isLitter):
		return "", nil
	case member.Mode()&fs.ModeSymlink != 0:
		return "", fmt.Errorf("entry %q is a symbolic link; zip the file that it leads to", name)
	case member.Flags&1 != 0:
		return "", fmt.Errorf("entry %q is encrypted", name)
	case member.UncompressedSize64 > pack.MaxInflated:
		return "", fmt.Errorf("entry %q inflates to %d bytes, past the limit of %d", name, member.UncompressedSize64, pack.MaxInflated)
	}
	return name, nil
}

func readMember(member *zip.File) ([]byte, error) {
	// Deflate spends at least two bits on 258 bytes.
	const highestRatio = 1032
	if member.UncompressedSize64/highestRatio > member.CompressedSize64 {
		return nil, fmt.Errorf("%d bytes cannot inflate to %d", member.CompressedSize64, member.UncompressedSize64)
	}
	reader, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = reader.Close() }()
	data := blob.Make(int(member.UncompressedSize64))
	if _, err = io.ReadFull(reader, data); err == nil {
		_, err = io.Copy(io.Discard, reader)
	}
	// The library takes a CRC of zero for none, so the sum is checked here.
	switch {
	case errors.Is(err, zip.ErrFormat):
		return nil, fmt.Errorf("it inflates past its stated size of %d bytes", len(data))
	case errors.Is(err, zip.ErrChecksum) || err == nil && crc32.ChecksumIEEE(data) != member.CRC32:
		return nil, errors.New("bad CRC: the zip is damaged")
	case err != nil:
		return nil, fmt.Errorf("the zip is damaged: %w", err)
	}
	return data, nil
}
