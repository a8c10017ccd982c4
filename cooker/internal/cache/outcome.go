package cache

import (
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
	Parts  []Blob
	// Images are the source's embedded pictures, still in their own formats.
	Images   []Blob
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
	Part    string
	Kind    asset.Kind
	Hash    asset.Hash
	Size    int64
	Version uint16
}

// SubAssets yields the parts, and then the images.
func (o *Outcome) SubAssets(yield func(*Blob) bool) {
	for _, blobs := range [...][]Blob{o.Parts, o.Images} {
		for i := range blobs {
			if !yield(&blobs[i]) {
				return
			}
		}
	}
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

// Write encodes the outcome.
func (o *Outcome) Write(w *wire.Writer) {
	o.Main.write(w)
	w.Bool(o.Patch)
	w.Bool(o.InSource)
	w.Uint(uint64(o.Overruled))
	w.Int(len(o.Inputs))
	for _, input := range o.Inputs {
		writeInputName(w, input.Input)
		w.Raw(input.Hash[:])
	}
	w.Int(len(o.Refs))
	for i := range o.Refs {
		writeRef(w, &o.Refs[i])
	}
	writeBlobs(w, o.Parts)
	writeBlobs(w, o.Images)
	w.Int(len(o.Warnings))
	for _, warning := range o.Warnings {
		w.Int(warning.Line)
		w.Int(warning.Column)
		w.String(warning.Message)
		w.String(warning.Fix)
		w.String(warning.Input)
	}
}

// Read decodes what Write wrote.
func (o *Outcome) Read(r *wire.Reader) {
	*o = Outcome{}
	o.Main.read(r)
	o.Patch, o.InSource, o.Overruled = r.Bool(), r.Bool(), asset.Role(r.Uint())
	for range r.Count() {
		input := Input{Input: readInputName(r)}
		r.Raw(input.Hash[:])
		o.Inputs = append(o.Inputs, input)
	}
	for range r.Count() {
		o.Refs = append(o.Refs, readRef(r))
	}
	o.Parts = readBlobs(r)
	o.Images = readBlobs(r)
	for range r.Count() {
		o.Warnings = append(o.Warnings, problem.Problem{Line: r.Int(), Column: r.Int(), Message: r.String(), Fix: r.String(), Input: r.String()})
	}
}

func writeInputName(w *wire.Writer, input importer.Input) {
	w.Uint(uint64(input.Space))
	w.String(input.Name)
}

func readInputName(r *wire.Reader) importer.Input {
	return importer.Input{Space: importer.Space(r.Uint()), Name: r.String()}
}

func (b *Blob) write(w *wire.Writer) {
	w.String(b.Part)
	w.Uint(uint64(b.Kind))
	w.Uint(uint64(b.Version))
	w.Uint(uint64(b.Size))
	w.Raw(b.Hash[:])
}

func (b *Blob) read(r *wire.Reader) {
	b.Part, b.Kind, b.Version, b.Size = r.String(), asset.Kind(r.Uint()), uint16(r.Uint()), int64(r.Int())
	r.Raw(b.Hash[:])
}

func writeBlobs(w *wire.Writer, blobs []Blob) {
	w.Int(len(blobs))
	for i := range blobs {
		blobs[i].write(w)
	}
}

func readBlobs(r *wire.Reader) (blobs []Blob) {
	for range r.Count() {
		blobs = append(blobs, Blob{})
		blobs[len(blobs)-1].read(r)
	}
	return blobs
}

func writeRef(w *wire.Writer, ref *importer.Ref) {
	w.String(ref.Path)
	w.String(ref.Part)
	w.Uint(uint64(ref.Kind))
	WriteVariant(w, ref.Use)
	w.Int(ref.Line)
	w.Int(ref.Column)
	if w.Bool(!ref.ID.IsZero()); !ref.ID.IsZero() {
		w.Raw(ref.ID[:])
	}
}

func readRef(r *wire.Reader) importer.Ref {
	ref := importer.Ref{Path: r.String(), Part: r.String(), Kind: asset.Kind(r.Uint()), Use: ReadVariant(r), Line: r.Int(), Column: r.Int()}
	if r.Bool() {
		r.Raw(ref.ID[:])
	}
	return ref
}

// WriteVariant encodes a texture's recipe.
func WriteVariant(w *wire.Writer, v asset.Variant) {
	w.Uint(uint64(v.Role) | uint64(v.Wrap)<<8 | uint64(v.Cutoff)<<16)
}

// ReadVariant decodes what WriteVariant wrote.
func ReadVariant(r *wire.Reader) asset.Variant {
	packed := r.Uint()
	return asset.Variant{Role: asset.Role(packed), Wrap: asset.Wrap(packed >> 8), Cutoff: uint8(packed >> 16)}
}
