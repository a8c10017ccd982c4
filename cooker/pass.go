package cooker

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/cooker/internal/budget"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/statefile"
)

// pass is one run of the pipeline, over the files as one scan saw them.
type pass struct {
	*build
	tool    asset.Hash
	context uint64
	memo    *statefile.File
	tree    *scan.Tree
	catalog *identity.Catalog
	// saveIDs makes the catalog durable.
	saveIDs func() error
	// folders has a place for each of the tree's.
	folders []folder
	// byID finds a source by its id or an alias, and byPartID also by those of
	// its parts. Few projects need either, so they are made on first use.
	byID, byPartID func() map[asset.ID]target
	// inSource finds the source that is itself the blob with a hash.
	inSource func() map[asset.Hash]*node
	strays   func() strays

	memory *budget.Budget
	// fresh holds the result key of each outcome that this pass cooked for a task with twins.
	fresh sync.Map
	// overtaken says that a file changed between the scan and its job.
	overtaken atomic.Bool
	// fatal is the failure that stops all jobs, such as a full disk.
	fatal atomic.Pointer[error]

	// inspecting says that the pass only answers a question.
	inspecting bool
	// vanished says that, while watching, a folder that had sources is gone.
	vanished bool
	// holding says that, while watching, ids are in doubt and some sources wait.
	holding bool

	// The build's mutex guards these while jobs run.
	event Event
	// missed lists the objects that were needed, and that the cache did not have.
	missed publish.LostError
	// These belong to no one source.
	failures, warnings problem.List
	// tally may be called once the sources are linked, or the pass has stopped.
	tally func() tally
}

func newPass(b *build) *pass {
	p := &pass{build: b, memory: budget.New(b.Memory)}
	p.tally = sync.OnceValue(p.count)
	p.byID = sync.OnceValue(p.indexIDs)
	p.byPartID = sync.OnceValue(p.indexPartIDs)
	p.inSource = sync.OnceValue(p.indexInSource)
	p.strays = sync.OnceValue(p.indexStrays)
	return p
}

func (p *pass) stop(err error) error {
	p.fatal.CompareAndSwap(nil, &err)
	return err
}

// miss notes an object that the cache has lost. The phase goes on, so that the
// next pass knows of all of them.
func (p *pass) miss(hash asset.Hash) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.missed = append(p.missed, hash)
	return publish.LostError{hash}
}

// stopped returns why no more jobs should start.
func (p *pass) stopped() error {
	if err := p.fatal.Load(); err != nil {
		return *err
	}
	return p.ctx.Err()
}

func (b *build) scanOptions() scan.Options {
	return scan.Options{Types: b.registry.types, Raw: b.registry.raw, Pool: b.pool, Disk: b.disk}
}

// scan looks at the sources, and meanwhile loads what the last build left.
func (p *pass) scan() error {
	var scanErr, toolErr error
	p.pool.For(2, func(i int) {
		if i == 0 {
			p.tree, scanErr = scan.Scan(p.ctx, p.project, p.scanOptions())
			return
		}
		toolErr = p.loadState()
	})
	if p.tree != nil {
		p.failures = p.tree.Problems
		for _, scanned := range p.tree.Folders {
			p.dependOn(scanned.Dir)
		}
		for _, dir := range p.tree.LinkedInto {
			p.dependOn(dir)
		}
	}
	return cmp.Or(scanErr, toolErr)
}

func (p *pass) loadState() (err error) {
	p.tool, err = Tool()
	p.context, p.memo = memoContext(p.tool, p.CacheDir), p.loadMemo(p.Profile)
	return err
}

func (b *build) identityOptions() identity.Options {
	return identity.Options{
		Project: b.project, Scan: b.scanOptions(), Schemas: b.registry.schemas,
		Frozen: b.Frozen, Preview: b.previewing, KeepMissing: b.watching, Ask: b.Ask,
	}
}

// identify makes a node of each source, with its id and its previous jobs.
func (p *pass) identify() (err error) {
	p.catalog, p.saveIDs, err = identity.Decide(p.tree, p.identityOptions())
	if p.holding = err != nil && p.watching && !errors.Is(err, scan.ErrChanged); p.holding {
		p.catalog, p.saveIDs = identity.Hold(p.tree, p.identityOptions()), func() error { return nil }
		p.failures = slices.Concat(p.failures, problem.From("", err))
	} else if err != nil {
		return err
	}
	p.warnings = append(p.warnings, p.catalog.Warnings...)
	p.makeFolders()
	return nil
}

func (p *pass) makeFolders() {
	p.folders = make([]folder, len(p.tree.Folders))
	p.pool.For(len(p.folders), func(i int) { p.makeNodes(&p.folders[i], p.tree.Folders[i], &p.catalog.Folders[i]) })
}

var noDetails = &sidecar.Details{}

func (p *pass) makeNodes(f *folder, scanned *scan.Folder, known *identity.Folder) {
	*f = folder{Folder: scanned, nodes: make([]node, len(scanned.Files)), defaults: map[asset.Kind]*effective{}}
	// Most sources have one job, so they share one allocation for their lists.
	jobs := make([]*job, len(f.Files))
	for i := range f.Files {
		file := &f.Files[i]
		if file.Class != scan.Source {
			continue
		}
		f.nodes[i] = node{folder: f, file: file, place: i, id: known.IDs[i], held: known.Held(i), details: noDetails, jobs: jobs[i : i : i+1]}
		for _, kind := range [...]asset.Kind{file.Kind, asset.Texture} {
			if f.defaults[kind] == nil {
				f.defaults[kind] = p.layerSettings(known.Defaults, kind)
			}
		}
	}
	for i, details := range known.Detailed() {
		f.nodes[i].details = &details
	}
	p.recall(f)
	if p.base != nil {
		for n := range f.sources {
			p.base.match(n)
		}
	}
}

// sources yields the folder's sources.
func (f *folder) sources(yield func(*node) bool) {
	for i := range f.nodes {
		if f.nodes[i].file != nil && !yield(&f.nodes[i]) {
			return
		}
	}
}

// sources yields every source, in the tree's order.
func (p *pass) sources(yield func(*node) bool) {
	for i := range p.folders {
		for n := range p.folders[i].sources {
			if !yield(n) {
				return
			}
		}
	}
}
