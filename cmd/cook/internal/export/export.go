// Package export rebuilds ordinary files from cooked assets. Its subpackages
// write one format each, and know nothing of mounts.
package export

import (
	"fmt"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/export/csv"
	"github.com/galley/galley/vfs"
)

// Options choose a part of an asset.
type Options struct {
	// LOD is a model's level of detail, and Mip a texture's level. Zero is the finest.
	LOD, Mip int
}

// RequestError says that an asset cannot be had in the form that was asked for.
type RequestError struct{ error }

// subject is the asset that is being exported. Its bytes have been validated.
type subject struct {
	Options
	assets *vfs.Snapshot
	entry  vfs.Entry
	data   []byte
}

var formats = []struct {
	extension string
	kind      asset.Kind
	rebuild   func(subject) ([]byte, error)
}{
	{".glb", asset.Model, exportModel},
	{".ktx2", asset.Texture, exportKTX2},
	{".png", asset.Texture, exportPNG},
	{".hdr", asset.Texture, exportHDR},
	{".png", asset.Sprite, exportSprite},
	{".aseprite", asset.Sprite, exportAseprite},
	{".csv", asset.Table, exportTable},
	{".level.toml", asset.Level, exportLevel},
}

// Asset rebuilds an entry in the format that the extension of fileName stands
// for. A raw asset is returned as it is. The result may be a view of assets.
func Asset(assets *vfs.Snapshot, entry vfs.Entry, fileName string, options Options) ([]byte, error) {
	data, err := entry.VerifiedBytes()
	if err != nil {
		return nil, err
	}
	kind := KindOf(entry)
	refuse := func(reason string) error {
		return RequestError{fmt.Errorf("%s is a %s, %s", entry.Path(), noun(kind), reason)}
	}
	switch {
	case options.LOD != 0 && kind != asset.Model:
		return nil, refuse("and only a model has levels of detail")
	case options.Mip != 0 && kind != asset.Texture:
		return nil, refuse("and only a texture has mips")
	case kind == asset.Raw:
		return data, nil
	}
	var fitting []string
	for _, format := range formats {
		if format.kind != kind {
			continue
		}
		if strings.HasSuffix(strings.ToLower(fileName), format.extension) {
			return format.rebuild(subject{options, assets, entry, data})
		}
		fitting = append(fitting, format.extension)
	}
	if len(fitting) == 0 {
		return nil, fmt.Errorf("%s is a %s, which has no file format of its own; export what it belongs to, or use `cook cat`", entry.Path(), kind)
	}
	return nil, refuse("so the file's name must end in " + strings.Join(fitting, " or "))
}

func noun(kind asset.Kind) string {
	if kind == asset.Raw {
		return "raw file"
	}
	return kind.String()
}

func exportTable(s subject) ([]byte, error) {
	cooked, err := table.Open(s.data)
	if err != nil {
		return nil, err
	}
	return csv.Encode(table.Linked{Table: cooked, Refs: s.entry.Refs()}, func(id asset.ID) string {
		if target, found := s.assets.Find(id); found {
			return target.Path()
		}
		return ""
	}), nil
}

func exportLevel(s subject) ([]byte, error) {
	l, err := level.Open(s.data)
	if err != nil {
		return nil, err
	}
	refs := s.entry.Refs()
	if int(l.Slots) > len(refs) {
		return nil, fmt.Errorf("%s has %d reference slots, and the index fills %d", s.entry.Path(), l.Slots, len(refs))
	}
	return leveldoc.Source(&l, func(slot level.Slot) string {
		if target, found := s.assets.Find(refs[slot].ID); found {
			return target.Path()
		}
		return refs[slot].ID.String()
	}), nil
}
