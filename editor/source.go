package editor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/editor/internal/autosave"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/internal/bounded"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/internal/tomltree"
	"github.com/galley/galley/vfs"
)

const levelExtension = ".level.toml"

// source says where a level is.
type source struct {
	// root is the project's folder, and file the level's own, past any links.
	root, file string
	// path is under assets/.
	path string
}

func (s source) String() string { return layout.AssetsName + "/" + s.path }

// under returns the file of a path under assets/.
func (s source) under(path string) string {
	return filepath.Join(s.root, layout.AssetsName, filepath.FromSlash(path))
}

func hasExtension(name, extension string) bool {
	return strings.HasSuffix(strings.ToLower(name), extension)
}

// locate finds a level by any of the names that Options.Level may be.
func locate(root string, options Options, stack *vfs.Stack) (source, error) {
	s, name := source{root: root}, options.Level
	assets, err := filepath.EvalSymlinks(s.under(""))
	if err != nil {
		return s, err
	}
	path, _ := asset.CleanPath(name)
	candidates := []string{layout.Place(options.Dir, name), s.under(path), filepath.Join(root, path)}
	if stack != nil {
		if entry, err := stack.Resolve(name); err == nil {
			candidates = append(candidates, s.under(entry.Path()))
		}
	}
	for _, candidate := range candidates {
		if info, err := os.Stat(candidate); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if s.file, err = filepath.Abs(candidate); err == nil {
			s.file, err = filepath.EvalSymlinks(s.file)
		}
		inside, _ := filepath.Rel(assets, s.file)
		if s.path = filepath.ToSlash(inside); err == nil && (!filepath.IsLocal(inside) || !hasExtension(inside, levelExtension)) {
			err = fmt.Errorf("%s is not a %s file under %s", name, levelExtension, assets)
		}
		return s, err
	}
	return s, fmt.Errorf("the project has no level %q%s\n  an empty %s file under assets/ is a new level", name, suggest.Hint(path, levelsIn(assets)), levelExtension)
}

func levelsIn(assets string) (paths []string) {
	_ = fs.WalkDir(os.DirFS(assets), ".", func(path string, _ fs.DirEntry, _ error) error {
		if hasExtension(path, levelExtension) {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (s source) read() ([]byte, error) { return bounded.ReadFile(s.file, level.MaxSourceSize) }

// schema reads the components that cook.toml declares.
func (s source) schema() (level.Schema, error) {
	text, err := layout.ReadConfig(s.root)
	if err != nil {
		return nil, err
	}
	config, err := tomltree.Parse(text)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(config.Children, func(n *tomltree.Node) bool { return n.Key == "components" })
	if at < 0 {
		return nil, nil
	}
	document, err := config.Children[at].Document()
	if err != nil {
		return nil, err
	}
	schema, err := level.ParseSchema(document)
	if faults, listed := errors.AsType[level.Errors](err); listed {
		return nil, fmt.Errorf("[components]: %s", faults[0].Message) // Its line is not one of the file's.
	}
	return schema, err
}

// load reads the level from its file afresh.
func (e *Editor) load(ctx context.Context) (*reading, error) {
	schema, err := e.source.schema()
	if err != nil {
		return nil, fmt.Errorf("%s: %r", layout.ConfigName, err)
	}
	data, err := e.source.read()
	if err != nil {
		return nil, err
	}
	doc, err := level.Parse(data, schema)
	if err != nil {
		return nil, fmt.Errorf("%s: %r", e.source, err)
	}
	r := &reading{world: newWorld(e.source.path, doc), nextID: doc.NextID()}
	r.onDisk, r.encoding, r.log = asset.Sum(data), encodingOf(data), autosave.New(e.options.StateDir, e.source.file)
	if !r.hasHeightmap() {
		if r.terrain, err = doc.Terrain.Heightfield(nil); err != nil {
			return nil, fmt.Errorf("%s: %r", e.source, err)
		}
	}
	assets := e.snapshot()
	if e.stack == nil || r.hasHeightmap() || lacksModels(assets, doc) {
		assets.Release()
		_, err = e.cook(ctx)
		assets = e.snapshot()
	}
	if r.adopt(assets); r.hasHeightmap() && r.terrain.Width == 0 {
		r.library.assets.Release()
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
	data, _ := r.encoding.NewEncoder().Bytes(r.doc.Bytes()) // UTF-16 holds every character.
	return data
}
