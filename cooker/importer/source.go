package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/galley/galley/cooker/internal/listing"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Source is all that an importer may know. It must not change the bytes that
// it is given.
type Source struct {
	Data []byte
	// Settings have passed the importer's schema, and include its defaults.
	Settings settings.Values
	// Variant is the recipe that the plan chose for a texture.
	Variant asset.Variant
	// Tentative says that the variant's role is only the default, or rests on a
	// name that may mean something else, so the pixels may overrule it.
	Tentative bool
	// Pool splits a large job across idle cores.
	Pool *work.Pool
	// Inputs supplies everything else, and records it for the cache key. An
	// input that does not exist is an error that wraps fs.ErrNotExist.
	Inputs func(Input) ([]byte, error)
	// Gather is nil unless files may have to be downloaded. Expect calls it.
	Gather func(names []string)
}

// Space says where an input comes from.
type Space uint8

// The spaces.
const (
	File       Space = iota // a file in the project
	TextFile                // the same, with CRLF read as LF
	Config                  // a table of cook.toml
	Base                    // the asset that a mod's source overrides
	Identified              // a source of the project, by its uuid
	Listing                 // the names of the files that match a pattern
)

// Input names something that an import read, or looked for and did not find.
type Input struct {
	Space Space
	Name  string
}

// IsFile reports whether an input names a file by its path.
func (i Input) IsFile() bool { return i.Space == File || i.Space == TextFile }

// ID returns the id that an input names, if it is Identified.
func (i Input) ID() (asset.ID, bool) {
	if i.Space != Identified {
		return asset.ID{}, false
	}
	id, err := asset.ParseID(i.Name)
	return id, err == nil
}

// Read returns another file of the project. Name is relative to the source's
// folder, or to assets/ if it starts with "/". It is matched by the path rule,
// so backslashes and another letter case are found, and it cannot leave the
// project.
func (s *Source) Read(name string) ([]byte, error) { return s.Inputs(Input{File, name}) }

// Expect says which files the import is about to Read, so that a build with --lfs
// downloads them in one batch. It changes no result.
func (s *Source) Expect(names []string) {
	if s.Gather != nil {
		s.Gather(names)
	}
}

// ReadID is Read for the source that has an id, wherever it is.
func (s *Source) ReadID(id asset.ID) ([]byte, error) { return s.Inputs(Input{Identified, id.String()}) }

// ReadText is Read for a file in which CRLF and LF mean the same.
func (s *Source) ReadText(name string) ([]byte, error) { return s.Inputs(Input{TextFile, name}) }

// List returns the files under assets/ that match a pattern, such as "frames/*.png"
// or "/ui/**/*.{png,jpg}". The source cooks again when another set of files does.
// If none does, the error wraps fs.ErrNotExist.
//
// A pattern starts where Read's names do, and letter case does not matter. "*"
// stays within a name and "**" spans folders. The names start as the pattern does,
// so each serves for Read or as a Ref's Path. They are sorted, without regard to
// case, and leave out the source itself, hidden files and what cook.toml ignores.
// A mod's source that overrides an asset also gets the names of the base's assets.
func (s *Source) List(pattern string) ([]string, error) {
	data, err := s.Inputs(Input{Listing, pattern})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("nothing matches %q: %w", pattern, err)
	}
	if err != nil {
		return nil, fmt.Errorf("%q %w", pattern, err)
	}
	return listing.Decode(data), nil
}

// Config returns a top-level table of cook.toml, such as "components", as a
// TOML document of its own.
func (s *Source) Config(table string) ([]byte, error) { return s.Inputs(Input{Config, table}) }

// Base returns the cooked bytes of the asset that this source overrides in a
// mod, and what that asset's reference slots point to.
func (s *Source) Base() ([]byte, []asset.Ref, error) {
	data, err := s.Inputs(Input{Base, BaseBlob})
	if err != nil {
		return nil, nil, err
	}
	refs, err := s.Inputs(Input{Base, BaseRefs})
	return data, blob.Cast[asset.Ref](refs), err
}

// BasePaths returns the path of what each of the slots from Base points to. It
// is empty for an asset that the base lacks.
func (s *Source) BasePaths() ([]string, error) {
	paths, err := s.Inputs(Input{Base, BasePaths})
	return strings.Split(string(paths), "\x00"), err
}

// ReadBase returns the cooked bytes of any asset of a mod's base, by its path or uuid.
func (s *Source) ReadBase(name string) ([]byte, error) {
	return s.Inputs(Input{Base, BaseAsset + name})
}

// The names in the Base space.
const (
	BaseBlob  = "blob"
	BaseRefs  = "refs"   // the bytes of a slice of asset.Ref
	BasePaths = "paths"  // of those, with a zero byte between them
	BaseAsset = "asset " // followed by a path or a uuid
)
