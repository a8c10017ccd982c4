// Package importer is the interface between the cooker and the code that
// understands one kind of source.
//
// An import is a pure function of its Source. It learns neither the source's
// path nor its id, which is what lets moves, copies and other machines share
// its result, and it must give the same bytes on every processor.
package importer

import (
	"context"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

// Importer cooks one kind of source. It is called from many goroutines.
type Importer interface {
	Spec() Spec
	// Probe parses as much of a source as it takes to say what the source
	// refers to. The expensive work waits in the job's Cook.
	Probe(ctx context.Context, source *Source) (Job, error)
}

// Spec describes an importer.
type Spec struct {
	// Name tells importers of one kind apart in cache keys.
	Name string
	Kind asset.Kind
	// Extensions are in lower case, with the dot. The longest match wins.
	Extensions []string
	// InputExtensions mark files that are read by these sources and are not
	// assets themselves, such as ".bin". They ship only if cook.toml includes them.
	InputExtensions []string
	// MaxSize and MaxInputSize are the largest source, and the largest file that
	// it may read, in bytes. Each is a whole number of MiB, or zero for 4 GiB.
	// An image that it reads as bytes has the limit of its own importer.
	MaxSize, MaxInputSize uint32
	// Version is that of the layout that the importer writes.
	Version uint16
	// Text says that CRLF and LF mean the same. A source that looks like text
	// then arrives, and is keyed, with LF alone.
	Text bool
	// Verbatim says that the blob is always the source's own bytes, with nothing
	// beside it. A large source that is not Text is then shipped from where it lies,
	// without a call of Probe or a copy in any cache.
	Verbatim bool
	// Settings are the same for all importers of one kind.
	Settings settings.Schema
	// Codes lists the codes of a studio's own warnings, so that cook.toml can allow them.
	Codes []problem.Code
}

// Job is a probed source.
type Job struct {
	// Refs are the main blob's reference slots, in order. They include all that
	// the parts refer to. A texture has none, and no Images.
	Refs []Ref
	// Images are embedded in the source. Each becomes a texture of its own, by the
	// importer that cooks files of its format into textures.
	Images []Image
	// Memory estimates the job's peak in bytes, with all that the probe holds, for
	// the scheduler. Zero leaves the guess under which the probe ran: eight times
	// the size of the source, and the size of each file that is read.
	Memory int64
	// Cook finishes the work. It is called at most once.
	Cook func(ctx context.Context) (Result, error)
}

// Ref is a reference to another asset, which the link step resolves. Exactly
// one of Path, ID and Part is set.
type Ref struct {
	// Path is relative to the source's folder, or to assets/ if it starts with
	// "/". It may end in a part, as in "/hero.glb#clip/Walk".
	Path string
	ID   asset.ID
	// Part names a sub-asset of the same source, such as "texture/Skin".
	Part string
	// Kind is what the target must be. Zero allows any.
	Kind asset.Kind
	// Use is how a material samples a texture. Zero links the primary variant.
	Use asset.Variant
	// Line and Column place the reference for an error, where they are known.
	Line, Column int
}

// Image is an encoded picture, such as a PNG, inside a source.
type Image struct {
	// Part is its name as a sub-asset, from PartNames.
	Part string
	Data []byte
}

// Result is what a job cooked. The cooker keeps its bytes, so an importer must not reuse them.
type Result struct {
	Data  []byte
	Parts []Part
	// Patch says that Data changes the table or the level that Source.Base returned.
	Patch bool
	// Overruled is the role that a texture was cooked for, if not its tentative one.
	Overruled asset.Role
	// Warnings say what was dropped or approximated, one for each cause.
	Warnings problem.List
}

// Part is a cooked sub-asset, such as a clip.
type Part struct {
	// Name comes from PartNames.
	Name string
	// Origin is the name that PartNames gave it, if a setting has renamed it. Its
	// id derives from that.
	Origin  string
	Kind    asset.Kind
	Version uint16
	Data    []byte
	// Slots are its own reference slots, in order, each as a place in Job.Refs.
	Slots []int
}
