package vfs

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/zip"

	"github.com/galley/galley/formats/blob"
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
	return l.setFiles(Zip, files, &looseFiles{
		read: func(i int) ([]byte, error) { return readMember(members[i]) },
		open: func(i int) (io.ReadCloser, error) { return openMember(members[i]) },
	})
}

// methodNames has the compression methods that archivers offer, and Galley lacks.
var methodNames = map[uint16]string{9: "Deflate64", 12: "BZip2", 14: "LZMA", 93: "Zstandard", 95: "XZ", 98: "PPMd"}

func openMember(member *zip.File) (io.ReadCloser, error) {
	if member.Method != zip.Store && member.Method != zip.Deflate {
		method := cmp.Or(methodNames[member.Method], fmt.Sprint("method ", member.Method))
		return nil, fmt.Errorf("it is compressed with %s, which is not supported; unzip it, or zip it again with Deflate", method)
	}
	// Deflate spends at least two bits on 258 bytes.
	const highestRatio = 1032
	if member.UncompressedSize64/highestRatio > member.CompressedSize64 {
		return nil, fmt.Errorf("%d bytes cannot inflate to %d", member.CompressedSize64, member.UncompressedSize64)
	}
	return member.Open()
}

func readMember(member *zip.File) ([]byte, error) {
	reader, err := openMember(member)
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
