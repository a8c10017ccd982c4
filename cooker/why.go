package cooker

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// Explanation says why a source is cooked.
type Explanation struct {
	Path string `json:"path"`
	// ID is zero until a build has settled it.
	ID asset.ID `json:"uuid,omitzero"`
	// Last says what made a build last cook it, or take it anew from the cache.
	Last []string `json:"last"`
	// Next says what has changed since. It is empty if the source is up to date.
	Next []string `json:"next"`
}

// Why explains the source that has a path or an id, or a sub-asset with them.
// It cooks nothing and writes nothing under assets/.
func Why(ctx context.Context, options Options, name string) (Explanation, error) {
	explanation := Explanation{Last: []string{}, Next: []string{}}
	options.previewing = true
	err := inspect(ctx, options, func(p *pass) error {
		n := p.named(name)
		if n == nil {
			var paths []string
			for n := range p.sources {
				paths = append(paths, n.path())
			}
			return fmt.Errorf("no source is named %q%s", name, cmp.Or(suggest.Hint(name, paths), "; `cook ls` lists the assets"))
		}
		explanation.Path = n.path()
		if !slices.ContainsFunc(p.catalog.Pending, func(pending problem.Problem) bool { return pending.Path == project.Display(n.path()) }) {
			explanation.ID = n.id
		}
		for i := range n.previous {
			explanation.Last = append(explanation.Last, n.previous[i].reasons()...)
		}
		for _, j := range n.jobs {
			if j.state == pending {
				j.why = p.explain(j)
				explanation.Next = append(explanation.Next, j.reasons()...)
			}
		}
		explanation.Last, explanation.Next = distinct(explanation.Last), distinct(explanation.Next)
		return n.file.Err
	})
	return explanation, err
}

func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}

// inspect plans a build from the memo alone, for a question about the sources.
func inspect(ctx context.Context, options Options, ask func(*pass) error) error {
	options.Frozen = true
	_, err := withBuild(ctx, options, func(b *build) (err error) {
		if b.base, err = openBase(b.project); err != nil {
			return err
		}
		p := newPass(b)
		p.inspecting = true
		if err := p.scan(); err != nil {
			return err
		}
		if err := p.identify(); err != nil {
			return err
		}
		if err := p.saveIDs(); err != nil {
			return err
		}
		p.planSources()
		p.plan()
		return ask(p)
	})
	return err
}

// named finds a source by what a user typed.
func (p *pass) named(name string) *node {
	if id, err := asset.ParseID(name); err == nil {
		return cmp.Or(p.byID()[id].node, p.byPartID()[id].node)
	}
	root := &node{folder: &p.folders[0], details: noDetails}
	return cmp.Or(p.resolve(root, importer.Ref{Path: name}).node, p.resolve(root, importer.Ref{Path: "../" + name}).node)
}

func (j *job) reasons() []string {
	reasons := strings.Split(j.why, "\n")
	for i := range reasons {
		if j.part != "" {
			reasons[i] = j.part + ": " + reasons[i]
		}
	}
	return reasons
}

// explain says, a reason on each line, how a job differs from the last build's.
func (p *pass) explain(j *job) string {
	var before *job
	for i := range j.node.previous {
		if other := &j.node.previous[i]; other.part == j.part && (before == nil || other.Variant == j.Variant) {
			before = other
		}
	}
	if before == nil {
		return fmt.Sprintf("it is new at this path in the %s profile", p.Profile)
	}
	var reasons []string
	note := func(changed bool, reason string) {
		if changed {
			reasons = append(reasons, reason)
		}
	}
	note(!sameTool(before.context, p.context), "the cooker binary changed")
	note(before.Importer != j.Importer, fmt.Sprintf("its importer changed from %s to %s", before.Importer, j.Importer))
	note(before.Content != j.Content, "the source changed")
	note(before.Variant != j.Variant, fmt.Sprintf("its use changed from %s to %s", before.Variant, j.Variant))
	note(before.Variant == j.Variant && before.Tentative != j.Tentative, "the reason for its role changed")
	reasons = append(reasons, changedSettings(before.Settings, j.Settings)...)
	for _, input := range before.Inputs {
		now, _ := p.hashInput(j.node, input.Input)
		note(now != input.Hash, changedInput(input, now))
	}
	note(len(reasons) == 0 && before.context != p.context, "the build used another cache")
	note(len(reasons) == 0, "the cache had lost it")
	return strings.Join(reasons, "\n")
}

func changedSettings(before, after string) (reasons []string) {
	if before == after {
		return nil
	}
	values := map[string][2]string{}
	for side, text := range []string{before, after} {
		for line := range strings.Lines(text) {
			name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " = ")
			pair := values[name]
			pair[side] = value
			values[name] = pair
		}
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if pair := values[name]; pair[0] != pair[1] {
			reasons = append(reasons, fmt.Sprintf("setting %s changed from %s to %s", name, cmp.Or(pair[0], "unset"), cmp.Or(pair[1], "unset")))
		}
	}
	return reasons
}

func changedInput(before cache.Input, now asset.Hash) string {
	name := fmt.Sprintf("input %q", before.Name)
	switch before.Space {
	case importer.Config:
		name = fmt.Sprintf("[%s] in %s", before.Name, project.ConfigName)
	case importer.Base:
		name = "the base's asset"
	}
	switch {
	case before.Hash.IsZero():
		return name + " appeared"
	case now.IsZero():
		return name + " disappeared"
	}
	return name + " changed"
}
