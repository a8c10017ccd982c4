package cooker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
)

// A build starts over when a file changes under it, or the cache turns out to
// have lost a blob. mostPasses bounds the passes that find no further loss.
const mostPasses = 4

// build is a locked project, and what holds for every pass over it.
type build struct {
	Options
	ctx      context.Context
	report   *Report
	project  *project.Project
	registry *registry
	// overrides are the profile's settings.
	overrides settings.Values
	pool      *work.Pool
	base      *base
	unlock    func()

	// The store is opened by the first job that needs it.
	storeOnce sync.Once
	store     *store.Store
	storeErr  error
	stopStore func() bool

	sharedOnce sync.Once
	shared     *shared

	// lost holds the objects that an earlier pass found damaged or missing.
	lost map[asset.Hash]bool
	// cookedEarlier holds the assets that an earlier pass cooked.
	cookedEarlier map[asset.ID]bool

	// What the last pass published.
	items     []pack.Item
	published *publish.Folder

	mutex sync.Mutex
	// folderList has each folder in which a change may matter.
	folderList []string
}

func openBuild(ctx context.Context, options Options, report *Report) (b *build, err error) {
	options.Profile = cmp.Or(options.Profile, project.DefaultProfile)
	options.Memory = cmp.Or(options.Memory, DefaultMemory)
	b = &build{
		Options: options, ctx: ctx, report: report, registry: newRegistry(options.Importers),
		pool: work.NewPool(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0))),
		lost: map[asset.Hash]bool{}, cookedEarlier: map[asset.ID]bool{},
	}
	open := project.Find
	if b.watching {
		open = project.Open // Never a project further up, while a checkout replaces assets/.
	}
	if b.project, err = open(options.Dir); err != nil {
		return nil, err
	}
	if b.overrides, err = b.project.Config.Profile(b.Profile, b.registry.qualifiedSchema()); err != nil {
		return nil, err
	}
	if b.unlock, err = b.project.Lock(ctx, b.disk, func() { b.tell(Event{Waiting: true}) }); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *build) tell(event Event) {
	if b.Progress != nil {
		b.Progress(event)
	}
}

func (b *build) dependOn(folder string) {
	if b.watching {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.folderList = append(b.folderList, folder)
	}
}

func (b *build) cacheDir() string { return cmp.Or(b.CacheDir, b.project.StatePath("cache")) }

func (b *build) openStore() (*store.Store, error) {
	b.storeOnce.Do(func() {
		if b.store, b.storeErr = store.Open(b.ctx, b.cacheDir(), b.disk); b.storeErr == nil {
			// Finished work is safe at once, however long the running jobs take to stop.
			b.stopStore = context.AfterFunc(b.ctx, func() { _ = b.store.Close() })
		}
	})
	return b.store, b.storeErr
}

func (b *build) close() error {
	defer b.unlock()
	b.closeShared()
	err := b.base.close()
	if b.store == nil {
		return err
	}
	b.stopStore()
	if err = cmp.Or(b.store.Close(), err, b.ctx.Err()); err != nil {
		return err
	}
	return store.Tidy(b.ctx, b.cacheDir(), b.disk, store.Limit{Bytes: b.project.Config.CacheSize, InUse: b.keysInUse})
}

func (b *build) run() (err error) {
	for _, name := range b.project.BasePacks() {
		b.dependOn(filepath.Dir(name))
		b.dependOn(name) // It may be a build folder.
	}
	if b.base, err = openBase(b.project); err != nil {
		return err
	}
	for passes := 0; ; {
		p := newPass(b)
		err := p.run()
		lost, someLost := errors.AsType[publish.LostError](err)
		known := len(b.lost)
		for _, hash := range lost {
			b.lost[hash] = true
		}
		if len(b.lost) == known {
			passes++
		}
		if passes == mostPasses || !someLost && !p.overtaken.Load() && !errors.Is(err, scan.ErrChanged) {
			p.summarize()
			return err
		}
		for n := range p.sources {
			if n.cooked() {
				b.cookedEarlier[n.id] = true
			}
		}
	}
}

// run is the pipeline. Its error is what stopped it; the failures of single
// assets stay with those assets.
func (p *pass) run() error {
	for _, phase := range []struct {
		name string
		run  func() error
	}{
		{"scan", p.scan},
		{"identify", p.identify},
		{"cook", p.cook},
		{"check", p.check},
		{"remember", p.remember},
		{"upload", p.upload},
		{"link", p.link},
		{"publish", p.publish},
	} {
		end := p.Trace.Span("phase", phase.name)
		err := phase.run()
		end()
		if err = cmp.Or(p.ctx.Err(), err); err != nil {
			return err
		}
		if len(p.missed) > 0 {
			return p.missed
		}
	}
	return nil
}

func (p *pass) publish() (err error) {
	failures, warnings := p.tally().failures, p.tally().warnings
	if p.overtaken.Load() || len(failures) > 0 && !p.watching {
		return nil
	}
	if p.Strict && len(warnings) > 0 {
		return fmt.Errorf("--strict allows no warnings, and this build has %d", len(warnings))
	}
	if p.Shard.Count > 0 {
		return nil
	}
	dir := p.project.BuildDir(p.Profile)
	if err := p.disk.MakeIgnored(filepath.Dir(dir)); err != nil {
		return err
	}
	p.published, err = publish.Publish(p.ctx, &publish.Build{
		Dir: dir, StateFile: p.project.StatePath("outputs-" + p.Profile), Tool: p.tool, Header: p.header(), Items: p.items,
		WriteBlob: p.writeBlob, Pool: p.pool, Disk: p.disk,
	})
	if err != nil {
		return cmp.Or(p.storeErr, err)
	}
	p.report.Dir, p.report.Changed = dir, p.published.Changed
	return nil
}

func (b *build) header() pack.Header {
	header := pack.Header{Profile: b.Profile}
	if mod := b.project.Config.Mod; mod != nil {
		header.Manifest = &pack.Manifest{ID: mod.ID, Version: mod.Version, Requires: mod.Requires, After: mod.After, Conflicts: mod.Conflicts}
	}
	return header
}
