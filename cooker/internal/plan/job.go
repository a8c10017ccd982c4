package plan

import (
	"encoding/binary"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/cooker/internal/variant"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// State says where a job's outcome came from.
type State uint8

// The states.
const (
	Pending State = iota // nowhere yet, or the job failed
	Reused               // the memo
	Cached
	Cooked
)

// Origin stands for the cooker and the cache that an outcome is from. A build
// with another cache does not take a job from the memo, so that it fills that
// cache too. The zero Origin is that of no build.
type Origin struct {
	Tool, Cache uint64
}

// NewOrigin returns the origin of a build's outcomes.
func NewOrigin(tool asset.Hash, cacheDir string) Origin {
	dir := asset.Sum([]byte(cacheDir))
	return Origin{Tool: binary.LittleEndian.Uint64(tool[:]), Cache: binary.LittleEndian.Uint64(dir[:])}
}

// Job is one import: of a source, or of one variant of an image. The plan gives
// it a recipe, and package jobs the Outcome, State and Err of one that is Pending.
type Job struct {
	// Part names an embedded image, and Format is that image's.
	Part, Format string
	cache.Recipe
	// Reason is the planner's for the recipe's variant.
	Reason pack.RoleReason
	State  State
	Origin Origin
	// Why says, a reason on each line, what sets it apart from the job before it.
	Why string
	cache.Outcome
	Err error
}

// Planned returns the variant that the job cooks.
func (j *Job) Planned() variant.Planned {
	return variant.Planned{Variant: j.Variant, Reason: j.Reason, Tentative: j.Tentative}
}

// Keys returns the cache keys of the job's source and of its result.
func (j *Job) Keys(scope cache.Scope) (source, result store.Key) {
	source = j.Key(scope)
	return source, cache.ResultKey(source, j.Inputs)
}

// Jobs are those of one source: its own and then those of its embedded images,
// or one for each variant of a source that is itself an image. An image's
// primary variant leads.
type Jobs []*Job

// Done reports whether there are jobs, and each has its outcome.
func (jobs Jobs) Done() bool { return len(jobs) > 0 && !jobs.Any(Pending) }

// Any reports whether a job is in a state.
func (jobs Jobs) Any(state State) bool {
	return slices.ContainsFunc(jobs, func(j *Job) bool { return j.State == state })
}

// Task is a job with what it takes to run it.
type Task struct {
	*Job
	Source *source.Source
	// With is its importer.
	With   *importers.Entry
	Values settings.Values
	// SourceKey is the recipe's key in the cache.
	SourceKey store.Key
	// Size is that of the bytes that it imports.
	Size int64
}

// Path is that of the asset that the task cooks.
func (t *Task) Path() string { return source.PartPath(t.Source.Path(), t.Part) }

// Probe is what a source refers to and embeds.
type Probe struct {
	Refs   []importer.Ref
	Images []cache.Image
}

// Probes has the probe of each source that was parsed in this build.
type Probes map[*source.Source]Probe
