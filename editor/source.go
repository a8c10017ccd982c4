package editor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/bounded"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/internal/tomldoc"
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
		s.path = filepath.ToSlash(inside)
		if err == nil && (!filepath.IsLocal(inside) || !hasExtension(inside, levelExtension)) {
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

func (s source) read() ([]byte, error) { return bounded.ReadFile(s.file, leveldoc.MaxSourceSize) }

// schema reads the components that cook.toml declares.
func (s source) schema() (leveldoc.Schema, error) {
	text, err := layout.ReadConfig(s.root)
	if err != nil {
		return nil, err
	}
	config, err := tomldoc.Parse(text)
	if err != nil {
		return nil, err
	}
	document, err := config.Table("components")
	if err != nil {
		return nil, err
	}
	schema, err := leveldoc.ParseSchema(document)
	if faults, listed := errors.AsType[leveldoc.Errors](err); listed {
		return nil, fmt.Errorf("[components]: %s", faults[0].Message) // Its line is not one of the file's.
	}
	return schema, err
}
