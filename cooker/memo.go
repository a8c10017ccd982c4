package cooker

import (
	"encoding/binary"
	"slices"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/statefile"
	"github.com/galley/galley/internal/wire"
)

// The memo holds each source's jobs as the last build of a profile left them.
// It spares a build the cache's look-ups for whatever has not changed, and it
// is what a new recipe is compared with to say why something was cooked.

const memoPrefix = "memo-"

func (b *build) loadMemo(profile string) *statefile.File {
	return statefile.Load(b.project.StatePath(memoPrefix+profile), "3")
}

// memoContext packs the start of the tool's hash with that of the cache's name,
// since a build with another cache should fill that one too.
func memoContext(tool asset.Hash, cacheDir string) uint64 {
	dir := asset.Sum([]byte(cacheDir))
	return binary.LittleEndian.Uint64(tool[:])<<16 | uint64(binary.LittleEndian.Uint16(dir[:]))
}

func sameTool(a, b uint64) bool { return a>>16 == b>>16 }

// decodeMemo calls visit with each source's name and jobs, and counts the jobs.
func decodeMemo(record string, visit func(name string, jobs []job)) int {
	r := wire.NewReader(record)
	all := make([]job, r.Count())
	rest, last := all, &job{}
	for r.More() {
		name := r.String()
		jobs := rest[:min(r.Count(), len(rest))]
		rest = rest[len(jobs):]
		for i := range jobs {
			jobs[i].read(r, last)
			last = &jobs[i]
		}
		if r.OK() {
			visit(name, slices.Clip(jobs))
		}
	}
	return len(all)
}

// recall gives each source of a folder its previous jobs.
func (p *pass) recall(f *folder) {
	next := 0
	f.remembered = decodeMemo(p.memo.Get(f.Path), func(name string, jobs []job) {
		if next >= len(f.Files) || f.Files[next].Name != name {
			var found bool
			if next, found = f.Find(name); !found {
				p.retire(jobs...)
				return
			}
		}
		f.nodes[next].previous = jobs
		next++
	})
}

// remember saves the memo. A source that failed keeps its previous jobs.
func (p *pass) remember() error {
	p.pool.For(len(p.folders), func(i int) { p.rememberFolder(&p.folders[i]) })
	for path, record := range p.memo.All() {
		if p.watching && p.isAway(path) {
			p.vanished = true
		} else if present := p.tree.Folder(path); present == nil || present.Path != path {
			decodeMemo(record, func(_ string, jobs []job) { p.retire(jobs...) })
			p.memo.Set(path, nil)
		}
	}
	return p.memo.Save(p.disk)
}

func (p *pass) rememberFolder(f *folder) {
	count, changed := 0, false
	for n := range f.sources {
		if !n.done() {
			count += len(n.previous)
			continue
		}
		count += len(n.jobs)
		changed = changed || slices.ContainsFunc(n.jobs, func(j *job) bool { return j.state != reused })
	}
	if !changed && count == f.remembered || count == 0 && p.watching && p.isAway(f.Path) {
		return
	}
	var w wire.Writer
	w.Int(count)
	last := &job{}
	for n := range f.sources {
		jobs := n.latest()
		for i := range n.previous {
			if !slices.Contains(jobs, &n.previous[i]) {
				p.retire(n.previous[i])
			}
		}
		w.String(n.file.Name)
		w.Int(len(jobs))
		for _, j := range jobs {
			j.write(&w, last)
			last = j
		}
	}
	p.memo.Set(f.Path, w)
}

// retire tells the cache that jobs which leave the memo were in use until now.
func (p *pass) retire(jobs ...job) {
	for i := range jobs {
		if jobs[i].context != p.context || p.inspecting {
			continue
		}
		if local, err := p.openStore(); err == nil {
			for _, key := range jobs[i].keys(p.tool, p.Profile) {
				local.Touch(key)
			}
		}
	}
}

func (j *job) keys(tool asset.Hash, profile string) []store.Key {
	source := j.Key(tool, profile)
	return []store.Key{source, cache.ResultKey(source, j.Inputs)}
}

// keysInUse returns the cache keys behind the last build of every profile.
func (b *build) keysInUse() (keys []store.Key) {
	tool, err := Tool()
	if err != nil {
		return nil
	}
	for _, profile := range b.project.Config.Profiles() {
		for _, record := range b.loadMemo(profile).All() {
			decodeMemo(record, func(_ string, jobs []job) {
				for i := range jobs {
					keys = append(keys, jobs[i].keys(tool, profile)...)
				}
			})
		}
	}
	return keys
}

// write leaves out what the job shares with the one before it, as most do.
func (j *job) write(w *wire.Writer, last *job) {
	alike := j.context == last.context && j.Importer == last.Importer && j.Version == last.Version && j.Settings == last.Settings && j.why == last.why
	if w.Bool(alike); !alike {
		w.Fixed(j.context)
		w.String(j.Importer)
		w.Uint(uint64(j.Version))
		w.String(j.Settings)
		w.String(j.why)
	}
	w.String(j.part)
	cache.WriteVariant(w, j.Variant)
	w.Bool(j.Tentative)
	w.Raw(j.Content[:])
	j.Write(w) // The outcome.
}

func (j *job) read(r *wire.Reader, last *job) {
	if r.Bool() {
		j.context, j.Importer, j.Version, j.Settings, j.why = last.context, last.Importer, last.Version, last.Settings, last.why
	} else {
		j.context, j.Importer, j.Version, j.Settings, j.why = r.Fixed(), r.String(), uint16(r.Uint()), r.String(), r.String()
	}
	j.part, j.Variant, j.Tentative = r.String(), cache.ReadVariant(r), r.Bool()
	r.Raw(j.Content[:])
	j.Read(r) // The outcome.
}
