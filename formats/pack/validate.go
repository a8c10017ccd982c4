package pack

import (
	"errors"
	"fmt"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// The limits of an index.
const (
	MaxPath         = 4096 // bytes in a path, or in any text of the header
	maxDependencies = 4096
	maxEntries      = 1 << 28
	maxVariants     = 4096 // more than any image has
)

// Validate checks every entry, in time proportional to the index's size. It
// does not check the blobs, or the look-up tables, which ValidateTables does.
func (x *Index) Validate() error {
	if mod := x.Header().Manifest; mod != nil {
		if err := mod.Check(); err != nil {
			return fmt.Errorf("%w: %w", blob.ErrMalformed, err)
		}
	}
	if err := x.settings.validate(); err != nil {
		return fmt.Errorf("%w: %w", blob.ErrMalformed, err)
	}
	var text, refs uint64
	for i := range x.Entries {
		// Entries share no text and no references, or few bytes could ask for much work.
		text, refs = text+uint64(x.Entries[i].Path.Size), refs+uint64(x.Details[i].RefCount)
		if text > uint64(len(x.text)) || refs > uint64(len(x.refs)) {
			return fmt.Errorf("%w: the index's entries overlap", blob.ErrMalformed)
		}
		if err := x.validateEntry(i); err != nil {
			return fmt.Errorf("%w: index entry %s: %w", blob.ErrMalformed, x.Entries[i].ID, err)
		}
	}
	return nil
}

func (x *Index) validateEntry(i int) error {
	entry, name := &x.Entries[i], x.Path(i)
	switch {
	case entry.ID.IsZero():
		return errors.New("it has no id")
	case entry.Record > LevelPatch || entry.Codec > Borrowed:
		return errors.New("it is of a sort that this program does not know")
	case !entry.Path.Within(x.text) || len(name) > MaxPath || len(x.Refs(i)) != int(x.Details[i].RefCount):
		return errors.New("its path or references are out of bounds")
	case i > 0 && x.Entries[i-1].ID.Compare(entry.ID) > 0:
		return errors.New("it is out of order")
	case i > 0 && x.Entries[i-1].ID == entry.ID && (entry.Record != Asset || x.Entries[i-1].Record != Asset || x.Path(i-1) != name):
		return fmt.Errorf("both %q and %q have this id", x.Path(i-1), name)
	case i >= maxVariants && x.Entries[i-maxVariants].ID == entry.ID:
		return errors.New("it has too many variants")
	case !entry.Record.HasBlob():
		return nil
	}
	if clean, err := asset.CleanPath(name); err != nil || clean != name || name == "." {
		return fmt.Errorf("%q is not a clean path", name)
	}
	_, err := asset.ParseKind(entry.Kind.String())
	return err
}
