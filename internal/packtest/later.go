package packtest

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

// This file makes what a later release might write.

// Sections returns the layout that a blob claims, and its sections.
func Sections(data []byte) (blob.Layout, [][]byte) {
	data = blob.Clone(data)
	header := blob.Cast[blob.Header](data)[0]
	layout := blob.Layout{Kind: header.Kind, Version: header.Version, Sections: int(header.Sections)}
	view, err := layout.Open(data)
	must(err)
	sections := make([][]byte, layout.Sections)
	for i := range sections {
		sections[i] = blob.Section[byte](&view, i)
	}
	return layout, sections
}

// Grow gives a blob one more section, or a texture one more key.
func Grow(data []byte) []byte {
	switch {
	case bytes.HasPrefix(data, []byte(blob.Magic)):
		layout, sections := Sections(data)
		// The blob may lack optional sections that this release knows.
		const known = 32
		sections = slices.Concat(sections, make([][]byte, known), [][]byte{[]byte("new")})
		layout.Sections = len(sections)
		return layout.Encode(sections...)
	case bytes.HasPrefix(data, []byte("\xabKTX 20")):
		return AddKey(data, "galley.unknown")
	}
	return data
}

// AddKey puts a key of under 28 bytes after the others of a KTX2 file.
func AddKey(texture []byte, key string) []byte {
	// A multiple of every block's size keeps the levels aligned.
	const pairSize = 32
	const levelCountAt, keysAt, keysLengthAt, levelsAt, entrySize = 40, 56, 60, 80, 24
	little := binary.LittleEndian
	pair := make([]byte, pairSize)
	little.PutUint32(pair, pairSize-4)
	copy(pair[4:], key)
	end := little.Uint32(texture[keysAt:]) + little.Uint32(texture[keysLengthAt:])
	grown := slices.Concat(texture[:end], pair, texture[end:])
	little.PutUint32(grown[keysLengthAt:], little.Uint32(grown[keysLengthAt:])+pairSize)
	for level := range little.Uint32(grown[levelCountAt:]) {
		offset := grown[levelsAt+level*entrySize:]
		little.PutUint64(offset, little.Uint64(offset)+pairSize)
	}
	return grown
}

// NextVersion gives a blob the version after its own.
func NextVersion(data []byte) []byte {
	if !bytes.HasPrefix(data, []byte(blob.Magic)) {
		return data
	}
	layout, sections := Sections(data)
	layout.Version++
	return layout.Encode(sections...)
}

// Repack returns a pack or a mod with each blob changed, and with a section more in its index.
func Repack(file []byte, change func([]byte) []byte) []byte {
	index, err := pack.OpenIndex(indexOf(file))
	must(err)
	var records []Record
	for _, item := range index.Items() {
		data := file[item.Offset:]
		if item.Codec == pack.Zstd {
			data, err = pack.Inflate(data[:item.Packed], item.Size)
			must(err)
		}
		data = change(data[:item.Size])
		if bytes.HasPrefix(data, []byte(blob.Magic)) {
			layout, _ := Sections(data)
			item.Version = layout.Version
		}
		item.Codec, item.Packed = pack.Stored, 0
		records = append(records, Record{item, data})
	}
	return growIndex(write(index.Header(), records, false))
}

func trailerOf(file []byte) pack.Trailer {
	trailer, err := pack.ReadTrailer(bytes.NewReader(file), int64(len(file)))
	must(err)
	return trailer
}

func indexOf(file []byte) []byte {
	trailer := trailerOf(file)
	return blob.Clone(file[trailer.IndexOffset:][:trailer.IndexSize])
}

func growIndex(file []byte) []byte {
	trailer, index := trailerOf(file), Grow(indexOf(file))
	trailer.IndexSize, trailer.IndexHash = uint64(len(index)), asset.Sum(index)
	return slices.Concat(file[:trailer.IndexOffset], index, blob.Bytes([]pack.Trailer{trailer}))
}
