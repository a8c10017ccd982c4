package editor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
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
		if kind, err = c.library.kind(item.Kind); err != nil {
			return answer, err
		}
	}
	entries := c.library.search(item.Text, kind)
	listed, err := pageOf(c, item.page, entries)
	if err != nil {
		return answer, err
	}
	answer = found{len(entries), make([]facts, len(listed))}
	for i, entry := range listed {
		answer.Assets[i] = brief(c.library, entry)
	}
	return answer, nil
}

// kind reads the name of one of Galley's kinds, or of a studio's own that the build has.
func (l *library) kind(name string) (asset.Kind, error) {
	known := []asset.Kind{asset.Model, asset.Clip, asset.Texture, asset.Table, asset.Level, asset.Shader, asset.Raw}
	kind, err := asset.ParseKind(strings.ToLower(name))
	if err == nil && (slices.Contains(known, kind) || len(l.search("", kind)) > 0) {
		return kind, nil
	}
	names := make([]string, len(known))
	for i, kind := range known {
		names[i] = kind.String()
	}
	return 0, fmt.Errorf("%.100q is not a kind%s", name, suggest.Among(name, names))
}

// search returns the assets with all of the words in their paths. With no kind it leaves out sub-assets.
func (l *library) search(text string, kind asset.Kind) []vfs.Entry {
	words := strings.Fields(asset.FoldPath(strings.ReplaceAll(text, "*", " ")))
	return slices.DeleteFunc(l.assets.Entries(), func(entry vfs.Entry) bool {
		if entry.Kind() != kind && (kind != 0 || !entry.Parent().IsZero()) {
			return true
		}
		path := asset.FoldPath(entry.Path())
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(path, word) })
	})
}

func brief(l *library, entry vfs.Entry) facts {
	f := facts{Path: entry.Path(), UUID: entry.ID(), Kind: entry.Kind()}
	if f.Kind != asset.Model {
		return f
	}
	if look := l.look(entry.ID()); look != nil {
		f.Bounds, f.Size = roundedBox(look.bounds), new(roundedVector(look.bounds.Size()))
	}
	return f
}

type describeItem struct {
	Asset string `json:"asset" jsonschema:"a path under assets/, or a uuid"`
}

func (c *call) describeAsset(item *describeItem) (facts, error) {
	entry, err := c.library.resolve(item.Asset, 0)
	if err != nil {
		return facts{}, err
	}
	f := brief(c.library, entry)
	switch f.Kind {
	case asset.Model:
		err = f.addModel(c.library.assets)
	case asset.Texture:
		err = f.addTexture(c.library.assets)
	case asset.Table:
		err = f.addTable(c.library.assets)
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
