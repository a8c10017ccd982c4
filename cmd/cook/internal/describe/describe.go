// Package describe gathers the facts that `cook ls` and `cook describe` print.
package describe

import (
	"encoding/json"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

// Listing is what the index says of an asset. A description starts with it.
type Listing struct {
	Path string     `json:"path"`
	ID   asset.ID   `json:"uuid"`
	Kind asset.Kind `json:"kind"`
	Hash asset.Hash `json:"hash"`
	Size uint64     `json:"size"`
}

// List returns an asset's listing.
func List(entry vfs.Entry) (Listing, error) {
	item, err := entry.Item()
	return Listing{item.Path, item.ID, item.Kind, item.Hash, item.Size}, err
}

type references struct {
	Uses   []string `json:"uses"`
	UsedBy []string `json:"used_by"`
}

// Assets returns a JSON object for each entry: its listing, the facts of its
// kind, and its references both ways.
func Assets(assets *vfs.Snapshot, entries []vfs.Entry) ([]json.RawMessage, error) {
	users := usersOf(assets, entries)
	descriptions := make([]json.RawMessage, len(entries))
	for i, entry := range entries {
		var description object
		listing, err := List(entry)
		if err != nil {
			return nil, err
		}
		description.add(json.Marshal(listing))
		description.add(facts(assets, entry))
		description.add(json.Marshal(references{uses(assets, entry), users[entry.ID()]}))
		if description.err != nil {
			return nil, description.err
		}
		descriptions[i] = description.text
	}
	return descriptions, nil
}

// facts returns those of an asset's kind, as a JSON object, or nothing.
func facts(assets *vfs.Snapshot, entry vfs.Entry) ([]byte, error) {
	if entry.Kind() == asset.Texture {
		return describeTexture(entry)
	}
	data, err := entry.VerifiedBytes()
	if err != nil {
		return nil, err
	}
	switch entry.Kind() {
	case asset.Model:
		return describeModel(data, slotPaths(assets, entry))
	case asset.Clip:
		return describeClip(data)
	case asset.Table:
		return describeTable(assets, data, entry.Refs())
	case asset.Level:
		return describeLevel(data)
	case asset.Atlas:
		return describeAtlas(data, entry.Refs(), slotPaths(assets, entry))
	case asset.Shader:
		return describeShader(data)
	}
	return nil, nil
}

// object joins the fields of several JSON objects, and keeps the first error.
type object struct {
	text []byte
	err  error
}

func (o *object) add(fields []byte, err error) {
	switch {
	case o.err != nil:
	case err != nil || o.text == nil:
		o.text, o.err = fields, err
	case fields != nil:
		o.text = append(append(o.text[:len(o.text)-1], ','), fields[1:]...)
	}
}

// uses returns the assets that an entry's slots point to, each once.
func uses(assets *vfs.Snapshot, entry vfs.Entry) []string {
	names := slotPaths(assets, entry)
	slices.Sort(names)
	return slices.Compact(names)
}

// slotPaths returns the asset that each of an entry's slots points to.
func slotPaths(assets *vfs.Snapshot, entry vfs.Entry) []string {
	names := []string{}
	for _, ref := range entry.Refs() {
		names = append(names, pathOf(assets, ref.ID))
	}
	return names
}

// pathOf names an asset that the stack lacks by its uuid.
func pathOf(assets *vfs.Snapshot, id asset.ID) string {
	if target, found := assets.Find(id); found {
		return target.Path()
	}
	return id.String()
}

// usersOf lists, for each of the wanted assets, the paths of those that refer to it.
func usersOf(assets *vfs.Snapshot, wanted []vfs.Entry) map[asset.ID][]string {
	users := map[asset.ID][]string{}
	for _, entry := range wanted {
		users[entry.ID()] = []string{}
	}
	for _, entry := range assets.Entries() {
		for _, ref := range entry.Refs() {
			if target, found := assets.Find(ref.ID); found && users[target.ID()] != nil {
				users[target.ID()] = append(users[target.ID()], entry.Path())
			}
		}
	}
	for id, paths := range users {
		users[id] = slices.Compact(paths)
	}
	return users
}
