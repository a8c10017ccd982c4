package pipeline

import (
	"cmp"
	"context"
	"runtime"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/base"
	"github.com/galley/galley/cooker/internal/budget"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/caches"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/internal/inputs"
	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/cooker/internal/memo"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/shard"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/internal/tool"
	"github.com/galley/galley/cooker/internal/trace"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
)

// DefaultMemory is the default for Options.Memory.
const DefaultMemory = 4 << 30

// Options are those of package cooker, which documents them.
type Options struct {
	Dir         string
	Profile     string
	Jobs        int
	Memory      int64
	CacheDir    string
	Importers   []importer.Importer
	Frozen      bool
	Strict      bool
	Check       bool
	LFS         bool
	Remote      *remote.Server
	RemoteWrite bool
	Shard       jobs.Shard
	Ask         identity.Asker
	Progress    func(report.Event)
	Trace       *trace.Timeline
	// RecallPointers is scan's option, for a question that reads no source.
	RecallPointers bool
	// Disk is what all writes go through, so that a test can make them fail.
	Disk disk.Disk
}

// Tell passes an event to Progress, if there is one.
func (o *Options) Tell(event report.Event) {
	if o.Progress != nil {
		o.Progress(event)
	}
}

// Session is a locked project, and what holds for every pass over it.
type Session struct {
	// KeepMissing is set while watching, when a file that is gone may be in the middle of a save.
	KeepMissing bool

	Options
	Project *project.Project
	Caches  *caches.Caches
	Report  *report.Report

	importers *importers.Table
	// profile has the settings that the profile overrides.
	profile settings.Values
	pool    *work.Pool
	// base is nil until OpenBase.
	base    *base.Base
	scope   cache.Scope
	origin  plan.Origin
	notes   *caches.Notes
	objects *lfs.Objects
	// pointers is nil without LFS, and part unless the session is a shard too.
	pointers *scan.Pointers
	part     *shard.Part
	// packing says that the build is for a pack.
	packing bool
	// cookedEarlier holds the assets that an earlier pass cooked.
	cookedEarlier map[asset.ID]bool
	// wanted has the authoring files that an earlier pass found references to.
	wanted []string
}

// Action is work on a locked project.
type Action func(*Session) error

// Run locks the project around options.Dir for an action. The report is never
// nil. Unless ctx ended the action, the error is the report's Errors.
func Run(ctx context.Context, options Options, action Action) (*report.Report, error) {
	return RunWith(ctx, project.Find, options, action)
}

// RunWith is Run for the project that open returns for options.Dir.
func RunWith(ctx context.Context, open func(dir string) (*project.Project, error), options Options, action Action) (*report.Report, error) {
	result := report.New()
	opened, err := open(options.Dir)
	if err == nil {
		err = newSession(ctx, opened, options, result).run(ctx, action)
	}
	if err != nil && ctx.Err() != nil {
		return result, ctx.Err()
	}
	return result, result.Close(err)
}

func newSession(ctx context.Context, opened *project.Project, options Options, result *report.Report) *Session {
	options.Profile = cmp.Or(options.Profile, project.DefaultProfile)
	options.Memory = cmp.Or(options.Memory, DefaultMemory)
	s := &Session{
		Options:       options,
		Project:       opened,
		Report:        result,
		importers:     importers.New(options.Importers),
		pool:          work.NewPool(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))),
		cookedEarlier: map[asset.ID]bool{},
	}
	s.Caches = caches.New(ctx, s.cacheDir(), s.Disk, s.Remote)
	return s
}

func (s *Session) run(ctx context.Context, action Action) (err error) {
	s.profile, err = s.Project.Config.Profile(s.Profile, s.importers.ProfileSchema())
	if err != nil {
		return err
	}
	if err := s.Project.Config.Allow.Check(s.importers.Codes); err != nil {
		return err
	}
	cooker, err := tool.Identity()
	if err != nil {
		return err
	}
	s.scope = cache.Scope{Tool: cooker, Profile: s.Profile}
	s.origin = plan.NewOrigin(cooker, s.CacheDir)
	s.openLFS(ctx)
	unlock, err := s.Project.Lock(ctx, s.Disk, func() { s.Tell(report.Event{Waiting: true}) })
	if err != nil {
		return err
	}
	defer unlock()
	s.Disk.Sweep(s.Project.Root)
	s.Disk.Sweep(s.Project.StatePath(""))
	err = action(s)
	s.Report.Fetched, s.Report.FetchedSize = s.objects.Fetched()
	warning, closeErr := s.Caches.Close(s.cacheLimit(s.Project.Config.CacheSize))
	// A server's trouble is no fault of the sources, so it comes after Strict has had its say.
	for _, trouble := range problem.From("", warning) {
		trouble.Code = codes.SharedCache
		if !s.Project.Config.Allow.Accept(trouble) {
			s.Report.Warnings = append(s.Report.Warnings, trouble)
		}
	}
	return cmp.Or(err, closeErr, s.base.Close())
}

// OpenBase mounts the base of a mod, for the rest of the session. Without it,
// a mod's sources override nothing.
func (s *Session) OpenBase() (err error) {
	s.base, err = base.Open(s.Project, s.placeOfBase)
	return err
}

// BuildDir returns the folder that the session publishes in.
func (s *Session) BuildDir() string { return s.Project.BuildDir(s.Profile) }

// ScanOptions are those with which the session scans.
func (s *Session) ScanOptions() scan.Options {
	options := scan.Options{
		Types:          s.importers.Types,
		Raw:            s.importers.Raw,
		Peekers:        s.importers.Peekers,
		Version:        s.scope.Tool.String(),
		KeepMissing:    s.KeepMissing,
		Wanted:         s.wanted,
		Pointers:       s.pointers,
		RecallPointers: s.RecallPointers,
		Pool:           s.pool,
		Disk:           s.Disk,
	}
	if s.base != nil {
		options.KindInBase = s.base.KindAt
	}
	return options
}

// IdentityOptions are those of a plain build.
func (s *Session) IdentityOptions() identity.Options {
	return identity.Options{Project: s.Project, Scan: s.ScanOptions(), Schemas: s.importers.Schemas, FirstSettings: s.importers.FirstSettings(), Frozen: s.Frozen, Ask: s.Ask}
}

// Scan looks at the sources, and meanwhile loads what the last build left.
func (s *Session) Scan(ctx context.Context) (tree *scan.Tree, last *memo.Memo, err error) {
	steps := []func(){
		func() { tree, err = scan.Scan(ctx, s.Project, s.ScanOptions()) },
		func() { last = s.LoadMemo() },
	}
	s.pool.For(len(steps), func(i int) { steps[i]() })
	// A frozen build fails for such a file, whatever it is.
	if err == nil && s.LFS && !s.Frozen {
		err = tree.FetchUnidentified()
	}
	return tree, last, cmp.Or(ctx.Err(), err)
}

// LoadMemo reads the profile's memo.
func (s *Session) LoadMemo() *memo.Memo { return memo.Load(s.Project, s.Profile) }

// Sources lists the sources of an identified tree.
func (s *Session) Sources(tree *scan.Tree, catalog *identity.Catalog) *source.Set {
	return source.NewSet(source.Known{Project: s.Project, Tree: tree, Catalog: catalog, Importers: s.importers, Profile: s.profile, Base: s.base, Pool: s.pool})
}

// Planner plans the jobs of a set of sources.
func (s *Session) Planner(set *source.Set, reader *inputs.Reader, previous *memo.Recalled) *plan.Planner {
	// Shards must all see the same tasks, whatever each has built before.
	trust := func(outcome *cache.Outcome) bool { return s.Shard.Count == 0 && !s.Caches.AnyLost(outcome) }
	planner := &plan.Planner{Set: set, Inputs: reader, Previous: previous.Jobs, Scope: s.scope, Origin: s.origin, Trust: trust}
	if s.part != nil {
		planner.Skips = s.part.Skips
		planner.Foreign = s.part.UsesToPlan(set)
	}
	return planner
}

// Runner runs the tasks of one pass.
func (s *Session) Runner(reader *inputs.Reader) *jobs.Runner {
	runner := &jobs.Runner{
		Inputs: reader,
		Caches: s.Caches,
		Scope:  s.scope,
		Pool:   s.pool,
		Memory: budget.New(s.Memory),
		Shard:  s.Shard,
		Dealt:  s.part != nil,
		Share:  s.RemoteWrite,
		Trace:  s.Trace,
	}
	if s.Progress != nil {
		runner.Progress = func(done, total int, cooked string) {
			s.Progress(report.Event{Done: done, Total: total, Cooked: cooked})
		}
	}
	return runner
}
