package pack

import (
	"errors"
	"fmt"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/perfect"
)

var routesLayout = blob.Layout{Kind: 'r' | 'o'<<8 | 'u'<<16 | 't'<<24 | 'e'<<32 | 's'<<40, Version: 1, Sections: 4}

// Routes says which of a build's index parts can hold an id or a path, so that
// a look-up probes only that one. It keeps no keys, and so names some part even
// for a key that none has.
type Routes struct {
	seed   uint64
	pilots []uint16
	parts  []uint32
	folders
}

// EncodeRoutes lays out the routes to the items of each part. They depend only
// on which ids and paths each part has, so an edit of content leaves them alone.
func EncodeRoutes(parts [][]Item) ([]byte, error) {
	for seed := range uint64(8) {
		hashes, numbers := hashKeys(parts, seed)
		pilots, ok := perfect.Build(hashes)
		if !ok {
			continue
		}
		slots := make([]uint32, perfect.Slots(len(hashes)))
		for i, hash := range hashes {
			slots[perfect.Slot(hash, pilots, len(slots))] = numbers[i]
		}
		return routesLayout.Encode(blob.Bytes([]uint64{seed}), blob.Bytes(pilots), blob.Bytes(slots), blob.Bytes(hashFolders(parts...))), nil
	}
	return nil, errors.New("two entries of the build have one id or one path")
}

// hashKeys returns the hash of each id and each path, and the number of its
// part. The variants of a texture are neighbours, and count once.
func hashKeys(parts [][]Item, seed uint64) (hashes []uint64, numbers []uint32) {
	count := 0
	for _, items := range parts {
		count += 2 * len(items)
	}
	hashes, numbers = make([]uint64, 0, count), make([]uint32, 0, count)
	for number, items := range parts {
		for i := range items {
			item := &items[i]
			if i > 0 && item.ID == items[i-1].ID {
				continue
			}
			hashes, numbers = append(hashes, HashID(&item.ID, seed)), append(numbers, uint32(number))
			if item.Record.HasBlob() {
				hashes, numbers = append(hashes, HashPath(item.Path, seed)), append(numbers, uint32(number))
			}
		}
	}
	return hashes, numbers
}

// OpenRoutes views data as routes, with no work for each key.
func OpenRoutes(data []byte) (*Routes, error) {
	view, err := routesLayout.Open(data)
	if err != nil {
		return nil, err
	}
	seed := blob.Record[uint64](&view, 0)
	routes := &Routes{pilots: blob.Section[uint16](&view, 1), parts: blob.Section[uint32](&view, 2), folders: blob.Section[uint64](&view, 3)}
	if view.Err() != nil || len(routes.pilots) == 0 || len(routes.parts) == 0 {
		return nil, fmt.Errorf("%w: the routes do not fit together", blob.ErrMalformed)
	}
	routes.seed = *seed
	return routes, nil
}

// ID returns the number of the part that can hold an id. It is out of range if
// the routes are damaged.
func (r *Routes) ID(id asset.ID) uint32 { return r.part(HashID(&id, r.seed)) }

// Path is ID for a clean path.
func (r *Routes) Path(name string) uint32 { return r.part(HashPath(name, r.seed)) }

func (r *Routes) part(hash uint64) uint32 { return r.parts[perfect.Slot(hash, r.pilots, len(r.parts))] }

// Validate checks that each entry of a part is routed to it, which also means
// that no other part has its id or its path.
func (r *Routes) Validate(number int, part *Index) error {
	for i := range part.Entries {
		if entry := &part.Entries[i]; int(r.ID(entry.ID)) != number || entry.Record.HasBlob() && int(r.Path(part.Path(i))) != number {
			return fmt.Errorf("%w: the routes do not lead to %s", blob.ErrMalformed, entry.ID)
		}
	}
	return nil
}
