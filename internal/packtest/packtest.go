// Package packtest makes small packs and builds for tests.
package packtest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/table"
)

// Record is an item and its bytes.
type Record struct {
	pack.Item
	Data []byte
}

// ID derives an id from a name. "a#b" is the part b of a.
func ID(name string) asset.ID {
	if parent, part, isPart := strings.Cut(name, asset.PartSeparator); isPart {
		return ID(parent).Part(part)
	}
	return asset.ID{}.Part(name)
}

// Raw is a raw asset whose id is ID(name).
func Raw(name, path, text string) Record {
	record := Record{pack.Item{ID: ID(name), Path: path, Kind: asset.Raw}, []byte(text)}
	if parent, _, isPart := strings.Cut(name, asset.PartSeparator); isPart {
		record.Parent = ID(parent)
	}
	return record
}

// Removal hides ID(name).
func Removal(name string) Record {
	return Record{Item: pack.Item{Record: pack.Removal, ID: ID(name), Path: name}}
}

// Alias leads from ID(name) to ID(target).
func Alias(name, target string) Record {
	return Record{Item: pack.Item{Record: pack.Alias, ID: ID(name), Target: ID(target)}}
}

// Table is a table of text at the path name, with the columns id, a and b.
// Rows such as "k,1," that start with "+", "~" or "-" make it a patch.
func Table(name string, rows ...string) Record {
	builder, err := table.NewBuilder([]table.Heading{{Name: "id"}, {Name: "a"}, {Name: "b"}}, len(rows))
	must(err)
	record := Record{Item: pack.Item{ID: ID(name), Path: name, Kind: asset.Table}}
	for row, text := range rows {
		if action := strings.IndexByte("+~-", text[0]); action >= 0 {
			builder.SetAction(row, table.Action(action))
			text, record.Record = text[1:], pack.TablePatch
		}
		for column, cell := range strings.Split(text, ",") {
			builder.Set(row, column, table.Cell{Filled: cell != "", Text: cell})
		}
	}
	record.Data, err = builder.Encode()
	must(err)
	return record
}

// Mod is the header of a mod at version 1.0.0.
func Mod(id string) pack.Header {
	return pack.Header{Manifest: &pack.Manifest{ID: id, Version: "1.0.0"}}
}

// Pack writes a pack, which is compressed if a blob has over 1000 bytes.
func Pack(header pack.Header, records ...Record) []byte {
	compress := slices.ContainsFunc(records, func(record Record) bool { return len(record.Data) > 1000 })
	return write(header, records, compress)
}

func write(header pack.Header, records []Record, compress bool) []byte {
	var packed bytes.Buffer
	must(pack.Write(&packed, header, itemsOf(records), func(i int) ([]byte, error) { return records[i].Data, nil }, pack.Options{Compress: compress, Jobs: 1}))
	return packed.Bytes()
}

// Build returns the files of a build folder by name, with a part and a segment
// for each list of records.
func Build(header pack.Header, lists ...[]Record) map[string][]byte {
	files := map[string][]byte{}
	var root pack.Root
	var parts [][]pack.Item
	for _, records := range lists {
		items, segment := itemsOf(records), []byte{}
		for i, record := range records {
			items[i].Offset = blob.Align(uint64(len(segment)))
			segment = slices.Concat(segment, make([]byte, int(items[i].Offset)-len(segment)), record.Data)
		}
		header.Segments = []asset.Hash{asset.Sum(segment)}
		index := pack.EncodeIndex(header, items)
		files[pack.SegmentName(asset.Sum(segment))], files[pack.IndexName(asset.Sum(index))] = segment, index
		root.Parts, parts = append(root.Parts, asset.Sum(index)), append(parts, items)
	}
	if len(parts) > 1 {
		routes, err := pack.EncodeRoutes(parts)
		must(err)
		root.Routes = asset.Sum(routes)
		files[pack.RoutesName(root.Routes)] = routes
	}
	files[pack.RootName] = root.Encode()
	return files
}

func itemsOf(records []Record) []pack.Item {
	items := make([]pack.Item, len(records))
	for i, record := range records {
		items[i] = record.Item
		if record.Record.HasBlob() {
			items[i].Hash, items[i].Size = asset.Sum(record.Data), uint64(len(record.Data))
		}
	}
	return items
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
