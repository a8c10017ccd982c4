package inspect

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/identity/repair"
	"github.com/galley/galley/cooker/internal/inputs"
	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Sources answers what a repair asks about the tree that it has scanned.
type Sources struct {
	ctx     context.Context
	session *pipeline.Session
}

// NewSources answers for a locked project, until ctx ends.
func NewSources(ctx context.Context, session *pipeline.Session) Sources { return Sources{ctx, session} }

// needs is what a source refers to and reads.
type needs struct {
	refs   []importer.Ref
	inputs []cache.Input
}

// References lists what each source refers to as it is now, without cooking.
// A source that cannot be parsed counts as it did at its last good build.
func (q Sources) References(tree *scan.Tree, catalog *identity.Catalog) ([]repair.Reference, error) {
	planner := newPlanner(q.session, tree, catalog, q.session.LoadMemo())
	draft := planner.Sources()
	p := planner.Variants(draft, nil)
	probed := probeAll(q.ctx, q.session.Runner(planner.Inputs), draft.Tasks)
	return source.Collect(p.Set(), func(references []repair.Reference, s *source.Source) []repair.Reference {
		if len(p.Jobs(s)) == 0 {
			return references
		}
		now, isProbed := probed[s]
		if latest := p.Latest(s); len(latest) > 0 {
			// A probe has not read all the inputs that cooking would.
			now.inputs = slices.Concat(now.inputs, latest[0].Inputs)
			if !isProbed {
				now.refs = latest[0].Refs
			}
		}
		return appendReferences(references, p, s, now.named(planner.Inputs, s))
	}), q.ctx.Err()
}

// probeAll returns the needs of the tasks whose sources can be parsed.
func probeAll(ctx context.Context, runner *jobs.Runner, tasks []*plan.Task) map[*source.Source]needs {
	var mutex sync.Mutex
	probed := map[*source.Source]needs{}
	runner.Pool.For(len(tasks), func(i int) {
		if tasks[i].With.Verbatim {
			return
		}
		if refs, read, err := runner.Probe(ctx, tasks[i]); err == nil {
			mutex.Lock()
			defer mutex.Unlock()
			probed[tasks[i].Source] = needs{refs, read}
		}
	})
	return probed
}

// named returns, as references, all that a source needs by name. That leaves out
// what it found by a pattern, which would only match one file less without it.
func (n needs) named(reader *inputs.Reader, s *source.Source) []importer.Ref {
	refs, listed := slices.Clone(n.refs), map[string]bool{}
	for _, input := range n.inputs {
		switch id, identified := input.ID(); {
		case identified:
			refs = append(refs, importer.Ref{ID: id})
		case input.IsFile():
			refs = append(refs, importer.Ref{Path: input.Name})
		case input.Space == importer.Listing:
			names, _ := reader.List(s, input.Name) // A pattern that fails has found nothing.
			for _, name := range names {
				listed[name] = true
			}
		}
	}
	return slices.DeleteFunc(refs, func(ref importer.Ref) bool { return listed[ref.Path] })
}

func appendReferences(references []repair.Reference, p *plan.Plan, s *source.Source, refs []importer.Ref) []repair.Reference {
	for _, ref := range refs {
		target := p.Resolve(s, ref).Source
		if target == s {
			continue
		}
		reference := repair.Reference{From: s.Path(), ID: ref.ID}
		if target != nil {
			reference.ID = target.ID
		}
		if ref.Path != "" {
			reference.Path, _, _ = strings.Cut(s.Join(ref.Path), asset.PartSeparator)
			if found := s.Locate(ref.Path); found.File != nil {
				reference.File = found.Path()
			}
		}
		references = append(references, reference)
	}
	return references
}

// Parts names the sub-assets of the source at a path, and imports it if it has changed.
func (q Sources) Parts(tree *scan.Tree, catalog *identity.Catalog, assetPath string) (parts repair.Parts, err error) {
	planner := newPlanner(q.session, tree, catalog, q.session.LoadMemo())
	s := planner.Set.Find(assetPath).Source
	if s == nil || s.Importer().Planner != nil {
		return parts, nil
	}
	if previous := planner.Previous[s.Index]; len(previous) > 0 {
		for part := range previous[0].SubAssets {
			parts.Built = append(parts.Built, part.Part)
			if part.Origin != "" {
				parts.Built = append(parts.Built, part.Origin)
			}
		}
	}
	parts.Now = parts.Built
	if _, task := planner.Source(s); task != nil {
		parts.Now, err = q.session.Runner(planner.Inputs).PartNames(q.ctx, task)
	}
	return parts, problem.From(project.Display(assetPath), err).Err()
}
