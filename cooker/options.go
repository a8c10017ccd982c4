package cooker

import (
	"fmt"
	"io"
	"strconv"
	"strings"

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
	// LFS takes each Git LFS pointer for the file that it stands for, and has git lfs
	// fetch those that the caches cannot answer for. With Shard, it implies Frozen.
	LFS bool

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
	options := pipeline.Options{
		Dir:         o.Dir,
		Profile:     o.Profile,
		Jobs:        o.Jobs,
		Memory:      o.Memory,
		CacheDir:    o.CacheDir,
		Importers:   o.Importers,
		Frozen:      o.Frozen,
		Strict:      o.Strict,
		Check:       o.Check,
		LFS:         o.LFS,
		Remote:      (*remote.Server)(o.Remote),
		RemoteWrite: o.RemoteWrite,
		Shard:       jobs.Shard(o.Shard),
		Trace:       (*trace.Timeline)(o.Trace),
	}
	if o.Ask != nil {
		options.Ask = func(q identity.Question) (string, error) {
			return o.Ask(Question{Path: q.Path, Summary: q.Summary(), Folder: q.Folder, Replaced: q.Replaced, Kept: q.Kept, Candidates: q.Candidates, More: q.More})
		}
	}
	if o.Progress != nil {
		options.Progress = func(event report.Event) { o.Progress(Event(event)) }
	}
	return options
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

// Question asks what became of a file or folder. Its paths are relative to assets/.
type Question struct {
	Path string
	// Summary says what is in doubt, as the rest of a sentence that starts with Path.
	Summary string
	// Folder says that a folder was both moved and copied, so that one of the
	// candidates must be it. A file may also have been deleted.
	Folder bool
	// Replaced says that the file is there, with no assets.toml and other bytes
	// than the last build saw. Its own path is the one candidate.
	Replaced bool
	// Kept says that git has put the file where a deleted one was, as a merge does that
	// keeps an edit. Its own path is the one candidate.
	Kept bool
	// Candidates are the likeliest first. More says that there are others.
	Candidates []string
	More       bool
}

// Asker returns one of a question's candidates, or "" for a file that was
// deleted. If it fails, the question is left open.
type Asker func(Question) (string, error)

// Shard is one of several machines' parts of a build. The zero Shard is all of it.
type Shard struct {
	// Number counts from 1 to Count.
	Number, Count int
}

// mostShards is far above any CI's matrix.
const mostShards = 1 << 16

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	number, count, _ := strings.Cut(text, "/")
	var shard Shard
	shard.Number, _ = strconv.Atoi(number)
	shard.Count, _ = strconv.Atoi(count)
	if shard.Number < 1 || shard.Number > shard.Count || shard.Count > mostShards {
		return Shard{}, fmt.Errorf("%q is not a shard: write I/N with I from 1 to N, such as 2/4", text)
	}
	return shard, nil
}

// Remote is the address of a shared cache, with its credentials.
type Remote remote.Server

// The environment variables that hold a shared cache's credentials.
const (
	TokenVariable    = remote.TokenVariable
	UserVariable     = remote.UserVariable
	PasswordVariable = remote.PasswordVariable
)

// NewRemote checks a shared cache's address, and takes credentials from the
// environment through getenv. No error repeats the address, which may hold a secret.
func NewRemote(address string, getenv func(string) string) (*Remote, error) {
	server, err := remote.NewServer(address, getenv)
	return (*Remote)(server), err
}

// String returns the address, and never a credential.
func (r Remote) String() string { return remote.Server(r).String() }

// Timeline collects the phases and jobs of a build.
type Timeline trace.Timeline

// NewTimeline starts a timeline.
func NewTimeline() *Timeline { return (*Timeline)(trace.New()) }

// Write writes a file that Perfetto opens.
func (t *Timeline) Write(w io.Writer) error { return (*trace.Timeline)(t).Write(w) }
