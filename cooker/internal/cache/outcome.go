package cache

import (
	"bytes"
	"fmt"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/wire"
)

// Outcome is all that an import produced. It holds no path of its source, no
// id that was minted and no tool hash.
type Outcome struct {
	Inputs []Input
	Refs   []importer.Ref
	Main   Blob
	Parts  []Part
	// Images are the source's embedded pictures, still in their own formats.
	Images   []Image
	Patch    bool
	Warnings problem.List
	// Overruled is the role that replaced a tentative one.
	Overruled asset.Role
	// InSource says that the main blob is the source itself, and is in no store.
	InSource bool
}

// Input is something that an import read. A zero Hash says that it was absent.
type Input struct {
	importer.Input
	Hash asset.Hash
}

// Blob describes an object in the store.
type Blob struct {
	// Part names a sub-asset, and is empty for the main blob.
	Part string
	// Origin is the name in its source of a sub-asset that a setting has renamed.
	Origin  string
	Kind    asset.Kind
	Hash    asset.Hash
	Size    int64
	Version uint16
}

// Part is a cooked sub-asset.
type Part struct {
	Blob
	// Slots are its references, as places in the outcome's Refs.
	Slots []int
}

// Image is an embedded picture.
type Image struct {
	Blob
	// Format is the extension that it would have as a file, or "" if that is unknown.
	Format string
}

// SubAssets yields the parts, and then the images.
func (o *Outcome) SubAssets(yield func(*Blob) bool) {
	for i := range o.Parts {
		if !yield(&o.Parts[i].Blob) {
			return
		}
	}
	for i := range o.Images {
		if !yield(&o.Images[i].Blob) {
			return
		}
	}
}

// Check refuses sub-assets whose names would share an id or a path, and slots
// that name no reference.
func (o *Outcome) Check() error {
	seen := map[string]bool{"": true}
	for part := range o.SubAssets {
		if clean, err := asset.CleanPath(part.Part); err != nil || clean != part.Part || seen[asset.FoldPath(clean)] {
			return fmt.Errorf("the importer named a sub-asset %q, which is repeated or not a clean path", part.Part)
		}
		seen[asset.FoldPath(part.Part)] = true
	}
	for _, part := range o.Parts {
		for _, slot := range part.Slots {
			if slot < 0 || slot >= len(o.Refs) {
				return fmt.Errorf("the importer gave the sub-asset %q reference %d, and its job has %d", part.Part, slot, len(o.Refs))
			}
		}
	}
	return nil
}

// Equal reports whether two outcomes are the same in all that is kept of them.
func (o *Outcome) Equal(other *Outcome) bool {
	var first, second wire.Writer
	WriteOutcome(&first, o)
	WriteOutcome(&second, other)
	return bytes.Equal(first, second)
}

// Objects lists the hash of each blob that a store keeps.
func (o *Outcome) Objects() (hashes []asset.Hash) {
	if !o.InSource {
		hashes = append(hashes, o.Main.Hash)
	}
	for part := range o.SubAssets {
		hashes = append(hashes, part.Hash)
	}
	return hashes
}
