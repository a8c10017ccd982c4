package blob

import (
	"fmt"

	"github.com/galley/galley/formats/asset"
)

// Older is a version of a layout that the next has replaced. Open converts such
// a blob to a copy in the next version, so all other code knows only the newest.
type Older struct {
	// Layout may have an Older of its own.
	Layout Layout
	// Upgrade returns the sections of the next version. The blob may be a
	// stranger's, and only the bounds of its sections have been checked. Open
	// asks old.Err afterwards.
	Upgrade func(old *View) (sections [][]byte, err error)
}

// VersionError says that a blob is of a version that its layout does not open.
type VersionError struct {
	Kind    asset.Kind
	Version uint16
	// Oldest and Newest are the versions that this program reads.
	Oldest, Newest uint16
}

func (e *VersionError) Error() string {
	known := fmt.Sprint("version ", e.Newest)
	if e.Oldest != e.Newest {
		known = fmt.Sprintf("versions %d to %d", e.Oldest, e.Newest)
	}
	fix := "cook it again"
	if e.Version > e.Newest {
		fix = "use a newer release"
	}
	return fmt.Sprintf("%s has format version %d, and this program reads %s; %s", e.Kind, e.Version, known, fix)
}

// upgrade returns a blob of another version in the layout's own.
func (l Layout) upgrade(data []byte, version uint16) ([]byte, error) {
	oldest := l
	for oldest.Version != version && oldest.Older != nil {
		oldest = oldest.Older.Layout
	}
	if oldest.Version != version {
		return nil, &VersionError{Kind: l.Kind, Version: version, Oldest: oldest.Version, Newest: l.Version}
	}
	old, err := l.Older.Layout.Open(data)
	if err != nil {
		return nil, err
	}
	sections, err := l.Older.Upgrade(&old)
	if old.Err() != nil {
		return nil, old.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %s of version %d: %w", ErrMalformed, l.Kind, version, err)
	}
	return l.Encode(sections...), nil
}
