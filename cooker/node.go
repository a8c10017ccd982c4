package cooker

import (
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/sidecar"
)

// folder is a scanned folder in one pass.
type folder struct {
	*scan.Folder
	// nodes has a place for each of Files. Only those of sources have a file.
	nodes []node
	// defaults holds the settings of each kind for a source with none of its own.
	defaults map[asset.Kind]*effective
	// remembered counts the jobs in the memo.
	remembered int
	// blobs counts what its sources cooked to.
	blobs int
}

// node is a source in one pass.
type node struct {
	folder *folder
	file   *scan.File
	// place is that of file in the folder.
	place int
	id    asset.ID
	// details is what its entry in assets.toml holds beside the id.
	details *sidecar.Details
	// previous are its jobs as the last build left them.
	previous []job
	// jobs has one for the source itself and then those of its embedded images,
	// or for a texture one for each variant. An image's primary variant leads.
	jobs []*job
	// probed says that links has all that the source refers to and embeds.
	probed bool
	// held says that it gets no job, since its id or its settings are in doubt.
	held bool
	// failures are those of linking.
	failures problem.List
	// links is nil for the many sources that refer to nothing and that nothing uses.
	*links
}

// links ties a source to others.
type links struct {
	// refs and images are known once the source is probed.
	refs   []importer.Ref
	images []cache.Blob
	// targets has a place for each of refs.
	targets []target
	// slots are what refs were linked to.
	slots []asset.Ref
	// uses say how materials sample this texture or its embedded ones.
	uses []use
	// overrides are the base's assets that a mod's source replaces.
	overrides []replacement
}

type use struct {
	part    string
	variant asset.Variant
}

func (n *node) linked() *links {
	if n.links == nil {
		n.links = &links{}
	}
	return n.links
}

func (n *node) path() string { return n.folder.PathOf(n.file) }

func (n *node) failed() bool {
	return n.file.Err != nil || len(n.failures) > 0 || slices.ContainsFunc(n.jobs, func(j *job) bool { return j.err != nil })
}

func (n *node) cooked() bool {
	return slices.ContainsFunc(n.jobs, func(j *job) bool { return j.state == cooked })
}

// done reports whether every job has its outcome.
func (n *node) done() bool {
	return len(n.jobs) > 0 && !slices.ContainsFunc(n.jobs, func(j *job) bool { return j.state == pending })
}

// latest returns the jobs that describe a source: its own once they are done,
// and until then those of the last build.
func (n *node) latest() []*job {
	if n.done() {
		return n.jobs
	}
	jobs := make([]*job, len(n.previous))
	for i := range jobs {
		jobs[i] = &n.previous[i]
	}
	return jobs
}

// state says where a job's outcome came from.
type state uint8

const (
	pending state = iota // nowhere yet, or the job failed
	reused               // the last build's memo
	cached
	cooked
)

// job is one import: of a source, or of one variant of an image.
type job struct {
	node *node
	// part names an embedded image.
	part string
	cache.Recipe
	cache.Outcome
	// context stands for the cooker and the cache that the outcome is from.
	context uint64
	// why says what set this outcome apart from the one before it.
	why    string
	err    error
	state  state
	reason pack.RoleReason
}

func (j *job) path() string { return partPath(j.node.path(), j.part) }

func partPath(source, part string) string {
	if part == "" {
		return source
	}
	return source + asset.PartSeparator + part
}
