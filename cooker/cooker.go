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
	"cmp"
	"context"
	"errors"
	"slices"
	"syscall"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/trace"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/disk"
)

// DefaultMemory is the default for Options.Memory.
const DefaultMemory = 4 << 30

// Options say what to build and how. The zero value builds the default profile
// of the project around the current folder, on every core.
type Options struct {
	// Dir is the project's folder, or any folder in it.
	Dir     string
	Profile string
	// Jobs is how many cores to use.
	Jobs int
	// Memory bounds, in bytes, the sum of what running jobs expect to use. A job
	// that needs more runs alone.
	Memory int64
	// CacheDir replaces .cook/cache. Projects may share one.
	CacheDir string
	// Importers are added to Galley's own, and win over them for an extension.
	Importers []importer.Importer

	// Frozen fails a build that would have to write under assets/.
	Frozen bool
	// Strict fails a build that has warnings.
	Strict bool
	// Check cooks everything again, and fails each asset that comes out differently.
	Check bool

	// Remote is a shared cache to read, and with RemoteWrite to fill.
	Remote      *remote.Server
	RemoteWrite bool
	// Shard cooks one part of the project into the caches, and publishes nothing.
	Shard Shard

	// Ask settles a question about a file's identity. Without it, a question is an error.
	Ask identity.Asker
	// Progress is told of each event, one at a time.
	Progress func(Event)
	// Trace receives the timeline.
	Trace *trace.Timeline

	disk disk.Disk
	// watching keeps the last good form of an asset that fails or vanishes.
	watching bool
	// previewing goes on past ids that a frozen build would fail for.
	previewing bool
}

// Event is a step of a build.
type Event struct {
	// Waiting says that another cooker has the project, and this one waits.
	Waiting bool
	// Idle says that Watch has ended a build, whether or not it reports that one.
	Idle bool
	// Done of Total jobs have ended. Total grows when the textures are planned.
	Done, Total int
	// Cooked is the path of the asset that a job has just cooked, if any.
	Cooked string
}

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
	// Unshipped counts the files of no known type, by extension.
	Unshipped map[string]int `json:"unshipped"`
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
	return withBuild(ctx, options, (*build).run)
}

// withBuild opens and locks the project for an action that reports as a build does.
func withBuild(ctx context.Context, options Options, action func(*build) error) (*Report, error) {
	report := &Report{Errors: problem.List{}, Warnings: problem.List{}, Notices: problem.List{}, Unshipped: map[string]int{}}
	b, err := openBuild(ctx, options, report)
	if err == nil {
		err = action(b)
		err = cmp.Or(err, b.close())
	}
	if err != nil && ctx.Err() != nil {
		return report, ctx.Err()
	}
	if errors.Is(err, syscall.ENOSPC) {
		err = problem.Problem{Message: err.Error(), Fix: "free some space; `cook gc --max-size 0` empties the cache, and needs none"}
	}
	report.Errors = append(report.Errors, problem.From("", err)...)
	for _, list := range []*problem.List{&report.Errors, &report.Warnings, &report.Notices} {
		list.Sort()
		*list = slices.Compact(*list)
	}
	return report, report.Errors.Err()
}
