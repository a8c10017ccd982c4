package cooker

import (
	"context"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
)

// Workspace is a locked project, for work on identity outside a build.
type Workspace struct {
	// Identity is what a build would pass to identity.Settle.
	Identity identity.Options

	build *build
}

// Maintain locks the project for the length of action.
func Maintain(ctx context.Context, options Options, action func(*Workspace) error) error {
	_, err := withBuild(ctx, options, func(b *build) error { return action(&Workspace{Identity: b.identityOptions(), build: b}) })
	return err
}

// pass starts one that only answers a question about a repair's tree.
func (w *Workspace) pass(tree *scan.Tree, catalog *identity.Catalog) (*pass, error) {
	p := newPass(w.build)
	p.tree, p.catalog, p.inspecting = tree, catalog, true
	if err := p.loadState(); err != nil {
		return nil, err
	}
	p.makeFolders()
	return p, nil
}

// References lists what each source refers to as it is now, without cooking.
// A source that cannot be parsed counts as it did at its last good build.
func (w *Workspace) References(tree *scan.Tree, catalog *identity.Catalog) ([]identity.Reference, error) {
	p, err := w.pass(tree, catalog)
	if err != nil {
		return nil, err
	}
	tasks := slices.DeleteFunc(p.planSources(), func(t *task) bool { return t.importer.spec.Verbatim })
	p.pool.For(len(tasks), func(i int) {
		t := tasks[i]
		if len(t.node.previous) > 0 {
			t.Outcome = t.node.previous[0].Outcome
		}
		_, _ = p.attempt(t, func(inputs *recorder) error {
			probe, err := p.probe(t, inputs)
			if err == nil {
				t.Refs, t.Inputs = probe.Refs, append(inputs.list(), t.Inputs...)
			}
			return err
		})
		t.state = reused
	})
	var references []identity.Reference
	for n := range p.sources {
		if len(n.jobs) > 0 {
			references = p.appendReferences(references, n)
		}
	}
	return references, p.ctx.Err()
}

func (p *pass) appendReferences(references []identity.Reference, n *node) []identity.Reference {
	refs := n.jobs[0].Refs
	for _, input := range n.jobs[0].Inputs {
		if isFile(input.Input) {
			refs = append(refs[:len(refs):len(refs)], importer.Ref{Path: input.Name})
		} else if id, identified := input.ID(); identified {
			refs = append(refs[:len(refs):len(refs)], importer.Ref{ID: id})
		}
	}
	for _, ref := range refs {
		one := identity.Reference{From: n.path(), ID: ref.ID}
		if ref.Path != "" {
			one.Path, _, _ = strings.Cut(joinPath(n.folder.Path, ref.Path), asset.PartSeparator)
			if found := p.locate(n, ref.Path); found.folder != nil {
				one.File = found.folder.PathOf(found.file())
			}
		}
		to := p.resolve(n, ref)
		if to.node == nil && !ref.ID.IsZero() {
			to = p.byPartID()[ref.ID]
		}
		if to.node != nil {
			one.ID = to.node.id
		}
		if to.node != n {
			references = append(references, one)
		}
	}
	return references
}
