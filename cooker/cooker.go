// Package cooker is the build, as a library:
//
//	scan → identity → probe → plan → jobs → link → publish
//
// The scan hashes what changed, and identity gives each source its uuid. A
// probe finds what a source refers to, the plan settles how each image is
// cooked, and jobs do the work that the cache lacks. The link fills reference
// slots, and only a build without errors is published.
//
// To cook a new kind of source, add an importer.Importer to Options.Importers.
package cooker

import (
	"context"
	"time"

	"github.com/galley/galley/cooker/internal/inspect"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/tool"
	"github.com/galley/galley/cooker/internal/watch"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

// Report is what a build did. Counts are of source assets.
type Report struct {
	Assets int `json:"assets"`
	// Cooked counts the assets that were not served from a cache.
	Cooked   int          `json:"cooked"`
	Cached   int          `json:"cached"`
	Failed   int          `json:"failed"`
	Errors   problem.List `json:"errors"`
	Warnings problem.List `json:"warnings"`
	// Notices say what happened to ids and references, and never fail a build.
	Notices problem.List `json:"notices"`
	// Unshipped counts the files that are left out by default, by extension.
	Unshipped map[string]int `json:"unshipped"`
	// Copied counts those of Cooked that ship as they are.
	Copied int `json:"copied"`
	// NewExtensions are those of which files ship as they are for the first time.
	NewExtensions []string `json:"new_extensions"`
	// Fetched counts the files that Git LFS downloaded, and FetchedSize their bytes.
	Fetched     int   `json:"fetched,omitempty"`
	FetchedSize int64 `json:"fetched_size,omitempty"`
	// Dir is the build folder, if the build was published.
	Dir string `json:"dir,omitempty"`
	// Pack is the file that Pack wrote.
	Pack string `json:"pack,omitempty"`
	// Changed says that the published build differs from the one before.
	Changed bool `json:"changed"`
}

// Build cooks a project into build/<profile>/. The report is never nil. Unless
// ctx ended the build, the error is the report's Errors.
func Build(ctx context.Context, options Options) (*Report, error) {
	result, err := pipeline.Build(ctx, options.internal())
	return (*Report)(result), err
}

// Watch builds now and after each change, until ctx ends, and calls built with
// each report. Here a failure does not block the rest: an asset that is broken,
// or missing from a folder that still lists it, keeps its last good blobs.
// Nothing is tombstoned, since a slow save or a checkout looks like a deletion.
func Watch(ctx context.Context, options Options, built func(report *Report, took time.Duration)) error {
	return watch.Watch(ctx, options.internal(), func(result *report.Report, took time.Duration) { built((*Report)(result), took) })
}

// PackOptions say what goes into a pack.
type PackOptions struct {
	File string
	// Include, if set, keeps only the assets that match and all that they refer
	// to. Each is a pattern as in cook.toml.
	Include []string
	// Compress applies zstd to each entry where it pays.
	Compress bool
}

// Pack builds, and then writes one pack. A failure leaves the file as it was.
func Pack(ctx context.Context, options Options, packing PackOptions) (*Report, error) {
	result, err := pipeline.Pack(ctx, options.internal(), pipeline.PackOptions(packing))
	return (*Report)(result), err
}

// Trimmed says what the cache took, in bytes, before and after GC.
type Trimmed struct {
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

// GC drops what was least recently used until the cache takes at most maxSize
// bytes, or if that is negative the project's cache_size. It waits for running builds.
func GC(ctx context.Context, options Options, maxSize int64) (Trimmed, error) {
	before, after, err := pipeline.GC(ctx, options.internal(), maxSize)
	return Trimmed{Before: before, After: after}, err
}

// Explanation says why a source is cooked.
type Explanation struct {
	Path string `json:"path"`
	// ID is zero until a build has settled it.
	ID asset.ID `json:"uuid,omitzero"`
	// Last says what made a build last cook it, or take it anew from the cache.
	Last []string `json:"last"`
	// Next says what has changed since. It is empty if the source is up to date.
	Next []string `json:"next"`
}

// Why explains the source that has a path or an id, or a sub-asset with them.
// It cooks nothing and writes nothing under assets/.
func Why(ctx context.Context, options Options, name string) (Explanation, error) {
	explanation, err := inspect.Why(ctx, options.internal(), name)
	return Explanation(explanation), err
}

// LeftOut is a file under assets/ that does not ship.
type LeftOut struct {
	// Path is relative to assets/.
	Path string `json:"path"`
	// Reason completes "the file is".
	Reason string `json:"reason"`
	// Fix says how to ship it.
	Fix string `json:"fix"`
}

// Unshipped lists, by path, each file under assets/ that a build would leave out.
// It cooks nothing and writes nothing under assets/.
func Unshipped(ctx context.Context, options Options) ([]LeftOut, error) {
	files, err := inspect.Unshipped(ctx, options.internal())
	list := make([]LeftOut, len(files))
	for i, file := range files {
		list[i] = LeftOut{Path: file.Path, Reason: file.Reason.String(), Fix: file.Reason.Fix()}
	}
	return list, err
}

// KeepIDs is the gate for a release. Players' saves hold the ids that were
// shipped, so each must resolve in the next pack or have a tombstone in the
// project. Its error is a problem.List, with one for each that does neither.
func KeepIDs(ctx context.Context, options Options, shipped, next *vfs.Snapshot) error {
	return inspect.KeepIDs(ctx, options.internal(), shipped, next)
}

// Tool returns the identity that this program has in cache keys: a hash that
// stands for its own binary, or the one that a release stamped into it.
func Tool() (asset.Hash, error) { return tool.Identity() }
