package editor

import (
	"errors"
	"strings"

	"github.com/galley/galley/editor/internal/library"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

type searchItem struct {
	Text string `json:"text,omitempty" jsonschema:"words that must all be in the path, in any letter case"`
	Kind string `json:"kind,omitempty" jsonschema:"such as model, texture, table or clip; clips are listed only when asked for"`
	page
}

type found struct {
	Count  int     `json:"count"`
	Assets []facts `json:"assets"`
}

// facts are about one asset. A search gives only those down to Size.
type facts struct {
	Path   string     `json:"path"`
	UUID   asset.ID   `json:"uuid"`
	Kind   asset.Kind `json:"kind"`
	Bounds *space.Box `json:"bounds,omitempty"`
	Size   *vec.Vec3  `json:"size,omitempty"`

	Triangles int      `json:"triangles,omitempty"`
	Clips     []string `json:"clips,omitempty"`
	Pixels    []int    `json:"pixels,omitempty"`
	Rows      int      `json:"rows,omitempty"`
	Keys      []string `json:"keys,omitempty"`
	Columns   []string `json:"columns,omitempty"`
}

func (c *call) searchAssets(item *searchItem) (answer found, err error) {
	var kind asset.Kind
	if item.Kind != "" {
		if kind, err = c.Library.Kind(item.Kind); err != nil {
			return answer, err
		}
	}
	entries := c.Library.Search(item.Text, kind)
	listed, err := pageOf(c, item.page, entries)
	if err != nil {
		return answer, err
	}
	answer = found{len(entries), make([]facts, len(listed))}
	for i, entry := range listed {
		answer.Assets[i] = brief(c.Library, entry)
	}
	return answer, nil
}

func brief(l *library.Library, entry vfs.Entry) facts {
	f := facts{Path: entry.Path(), UUID: entry.ID(), Kind: entry.Kind()}
	if f.Kind != asset.Model {
		return f
	}
	if look := l.Look(entry.ID()); look != nil {
		f.Bounds, f.Size = space.RoundedBox(look.Bounds), new(space.RoundedVector(look.Bounds.Size()))
	}
	return f
}

type describeItem struct {
	Asset string `json:"asset" jsonschema:"a path under assets/, or a uuid"`
}

func (c *call) describeAsset(item *describeItem) (facts, error) {
	entry, err := c.Library.Resolve(item.Asset, 0)
	if err != nil {
		return facts{}, err
	}
	f := brief(c.Library, entry)
	switch f.Kind {
	case asset.Model:
		err = f.addModel(c.Library.Assets)
	case asset.Texture:
		err = f.addTexture(c.Library.Assets)
	case asset.Table:
		err = f.addTable(c.Library.Assets)
	}
	return f, err
}

func (f *facts) addModel(assets vfs.Assets) error {
	cooked, err := load.Model(assets, f.UUID)
	if err != nil {
		return err
	}
	f.Triangles, _ = cooked.Drawn(0)
	for i := range int(cooked.Clips.Count) {
		f.Clips = append(f.Clips, strings.TrimPrefix(cooked.ClipName(i), asset.Clip.String()+"/"))
	}
	return nil
}

func (f *facts) addTexture(assets vfs.Assets) error {
	cooked, err := load.Texture(assets, f.UUID)
	if errors.Is(err, ktx2.ErrNeedsTranscoder) {
		return nil
	}
	f.Pixels = []int{cooked.Width, cooked.Height}
	return err
}

func (f *facts) addTable(assets vfs.Assets) error {
	const mostKeys = 200
	cooked, err := load.Table(assets, f.UUID)
	if err != nil {
		return err
	}
	f.Rows = cooked.Rows()
	for row := range min(f.Rows, mostKeys) {
		f.Keys = append(f.Keys, cooked.Key(row))
	}
	for i := range cooked.Columns() {
		f.Columns = append(f.Columns, cooked.ColumnAt(i).Name)
	}
	return nil
}
