package cooker

import (
	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/trace"
)

// DefaultMemory is the default for Options.Memory.
const DefaultMemory = pipeline.DefaultMemory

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
	Remote      *Remote
	RemoteWrite bool
	// Shard cooks one part of the project into the caches, and publishes nothing.
	Shard Shard

	// Ask settles a question about a file's identity. Without it, a question is an error.
	Ask Asker
	// Progress is told of each event, one at a time.
	Progress func(Event)
	// Trace receives the timeline.
	Trace *Timeline
}

func (o *Options) internal() pipeline.Options {
	return pipeline.Options{
		Dir:         o.Dir,
		Profile:     o.Profile,
		Jobs:        o.Jobs,
		Memory:      o.Memory,
		CacheDir:    o.CacheDir,
		Importers:   o.Importers,
		Frozen:      o.Frozen,
		Strict:      o.Strict,
		Check:       o.Check,
		Remote:      o.Remote,
		RemoteWrite: o.RemoteWrite,
		Shard:       o.Shard,
		Ask:         o.Ask,
		Progress:    o.Progress,
		Trace:       o.Trace,
	}
}

// Event is a step of a build, for Options.Progress.
type Event = report.Event

// Question asks what became of a file or folder.
type Question = identity.Question

// Asker returns one of a question's candidates, or "" for a file that was
// deleted. If it fails, the question is left open.
type Asker = identity.Asker

// Shard is one of several machines' parts of a build. Its Number counts from 1
// to its Count. The zero Shard is all of the build.
type Shard = jobs.Shard

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) { return jobs.ParseShard(text) }

// Remote is the address of a shared cache, with its credentials.
type Remote = remote.Server

// The environment variables that hold a shared cache's credentials.
const (
	TokenVariable    = remote.TokenVariable
	UserVariable     = remote.UserVariable
	PasswordVariable = remote.PasswordVariable
)

// NewRemote checks a shared cache's address, and takes credentials from the
// environment through getenv. No error repeats the address, which may hold a secret.
func NewRemote(address string, getenv func(string) string) (*Remote, error) {
	return remote.NewServer(address, getenv)
}

// Timeline collects the phases and jobs of a build. Its Write gives a file that Perfetto opens.
type Timeline = trace.Timeline

// NewTimeline starts a timeline.
func NewTimeline() *Timeline { return trace.New() }
