package cache

import (
	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/wire"
)

// WriteOutcome encodes an outcome.
func WriteOutcome(w *wire.Writer, o *Outcome) {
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
	w.Int(len(o.Parts))
	for i := range o.Parts {
		writePart(w, &o.Parts[i])
	}
	w.Int(len(o.Images))
	for i := range o.Images {
		o.Images[i].write(w)
		w.String(o.Images[i].Format)
	}
	w.Int(len(o.Warnings))
	for _, warning := range o.Warnings {
		w.String(string(warning.Code))
		w.Int(warning.Line)
		w.Int(warning.Column)
		w.String(warning.Message)
		w.String(warning.Fix)
		w.String(warning.Input)
	}
}

// ReadOutcome decodes what WriteOutcome wrote.
func ReadOutcome(r *wire.Reader, o *Outcome) {
	*o = Outcome{}
	o.Main.read(r)
	o.Patch = r.Bool()
	o.InSource = r.Bool()
	o.Overruled = asset.Role(r.Uint())
	for range r.Count() {
		input := Input{Input: readInputName(r)}
		r.Raw(input.Hash[:])
		o.Inputs = append(o.Inputs, input)
	}
	for range r.Count() {
		o.Refs = append(o.Refs, readRef(r))
	}
	for range r.Count() {
		o.Parts = append(o.Parts, readPart(r))
	}
	for range r.Count() {
		var image Image
		image.read(r)
		image.Format = r.String()
		o.Images = append(o.Images, image)
	}
	for range r.Count() {
		o.Warnings = append(o.Warnings, problem.Problem{Code: problem.Code(r.String()), Line: r.Int(), Column: r.Int(), Message: r.String(), Fix: r.String(), Input: r.String()})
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
	w.String(b.Origin)
	w.Uint(uint64(b.Kind))
	w.Uint(uint64(b.Version))
	w.Uint(uint64(b.Size))
	w.Raw(b.Hash[:])
}

func (b *Blob) read(r *wire.Reader) {
	b.Part = r.String()
	b.Origin = r.String()
	b.Kind = asset.Kind(r.Uint())
	b.Version = uint16(r.Uint())
	b.Size = int64(r.Int())
	r.Raw(b.Hash[:])
}

func writePart(w *wire.Writer, part *Part) {
	part.write(w)
	w.Int(len(part.Slots))
	for _, slot := range part.Slots {
		w.Int(slot)
	}
}

func readPart(r *wire.Reader) (part Part) {
	part.read(r)
	for range r.Count() {
		part.Slots = append(part.Slots, r.Int())
	}
	return part
}

func writeRef(w *wire.Writer, ref *importer.Ref) {
	w.String(ref.Path)
	w.String(ref.Part)
	w.Uint(uint64(ref.Kind))
	WriteVariant(w, ref.Use)
	w.Int(ref.Line)
	w.Int(ref.Column)
	w.Bool(!ref.ID.IsZero())
	if !ref.ID.IsZero() {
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
	w.Uint(uint64(v.Role) | uint64(v.Wrap)<<8 | uint64(v.Cutoff)<<16 | uint64(v.Flags)<<24)
}

// ReadVariant decodes what WriteVariant wrote.
func ReadVariant(r *wire.Reader) asset.Variant {
	packed := r.Uint()
	return asset.Variant{Role: asset.Role(packed), Wrap: asset.Wrap(packed >> 8), Cutoff: uint8(packed >> 16), Flags: asset.Flags(packed >> 24)}
}
