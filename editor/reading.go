package editor

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/editor/internal/autosave"
	"github.com/galley/galley/editor/internal/library"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/layout"
)

// reading is all that follows from one reading of the level's file. A reload makes another.
type reading struct {
	*world.World
	encoding encoding.Encoding
	// onDisk is the hash of the file as it was last read or written.
	onDisk asset.Hash
	log    *autosave.Log

	done, undone []step
	// nextID is apart from the document's, so that a failed call uses up no ids.
	nextID level.EntityID
}

// load reads the level from its file afresh.
func (e *Editor) load(ctx context.Context) (*reading, error) {
	schema, err := e.source.schema()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", layout.ConfigName, err)
	}
	data, err := e.source.read()
	if err != nil {
		return nil, err
	}
	base, err := e.base(ctx)
	if err != nil {
		return nil, err
	}
	doc, err := leveldoc.ParseOver(data, schema, base)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.source, err)
	}
	r := &reading{World: world.New(e.source.path, doc), nextID: doc.NextID()}
	r.onDisk, r.encoding, r.log = asset.Sum(data), encodingOf(data), autosave.New(e.options.StateDir, e.source.file)
	if !r.HasHeightmap() {
		if r.Terrain, err = doc.Terrain.Heightfield(nil); err != nil {
			return nil, fmt.Errorf("%s: %w", e.source, err)
		}
	}
	assets := e.snapshot()
	if e.stack == nil || r.HasHeightmap() || library.LacksModels(assets, doc) {
		assets.Release()
		_, err = e.cook(ctx)
		assets = e.snapshot()
	}
	r.Adopt(assets)
	if r.HasHeightmap() && r.Terrain.Width == 0 {
		r.Library.Assets.Release()
		return nil, errors.Join(fmt.Errorf("%s: the heights of a heightmap come from the build, which lacks this level", e.source), err)
	}
	if err != nil {
		e.notices = append(e.notices, fmt.Sprintf("bounds and heightmaps come from the build, which is missing or out of date: %v", err))
	}
	return r, nil
}

// encodingOf keeps a file in UTF-16, which a document would write as UTF-8.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xff, 0xfe}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xfe, 0xff}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func (r *reading) encode() []byte {
	data, _ := r.encoding.NewEncoder().Bytes(r.Doc.Bytes()) // UTF-16 holds every character.
	return data
}
