package cooker

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// link fills each source's reference slots, and lists the index's items.
func (p *pass) link() error {
	if p.Shard.Count > 0 {
		return nil
	}
	formers := make([][]identity.Former, len(p.folders))
	p.pool.For(len(p.folders), func(i int) {
		for n := range p.folders[i].sources {
			if n.done() {
				formers[i] = append(formers[i], p.fillSlots(n)...)
				p.checkPath(n)
				n.folder.blobs += len(n.jobs) + len(n.jobs[0].Parts)
			}
		}
	})
	p.listItems()
	usage := identity.Usage{Was: slices.Concat(formers...)}
	if p.base != nil {
		usage.Overrides = p.linkMod()
	}
	usage.Complete = len(p.tally().failures) == 0
	if p.watching {
		p.keepLastGood()
	}
	return p.catalog.Record(usage)
}

// checkPath fails a source that has the path of another's sub-asset.
func (p *pass) checkPath(n *node) {
	if !strings.Contains(n.folder.Path, asset.PartSeparator) && !strings.Contains(n.file.Name, asset.PartSeparator) {
		return
	}
	own := n.path()
	for i := range own {
		name, isPart := strings.CutPrefix(own[i:], asset.PartSeparator)
		if !isPart {
			continue
		}
		holder, place := p.tree.Find(own[:i])
		if holder == nil || holder.Files[place].Class != scan.Source {
			continue
		}
		if part := p.folders[holder.Index].nodes[place].findPart(name); part != nil && asset.SamePath(part.Part, name) {
			n.failures = append(n.failures, problem.Problem{
				Path: project.Display(own), Message: "has the path of a sub-asset of " + project.Display(own[:i]), Fix: "rename it or its folder",
			})
		}
	}
}

// fillSlots links one source, and returns the former paths that it relies on.
func (p *pass) fillSlots(n *node) (formers []identity.Former) {
	for _, input := range n.jobs[0].Inputs {
		if isFile(input.Input) {
			if found := p.locate(n, input.Name); len(found.formers) > 0 {
				formers = append(formers, found.formers...)
				p.noteMove(n, importer.Ref{Path: input.Name}, found.folder.PathOf(found.file()))
			}
		}
	}
	if n.links == nil {
		return formers
	}
	n.slots = make([]asset.Ref, len(n.refs))
	for i, ref := range n.refs {
		var err error
		if n.slots[i], err = p.linkOne(n, ref, n.targets[i]); err != nil {
			fault := problem.From(project.Display(n.path()), err)[0]
			fault.Line, fault.Column = ref.Line, ref.Column
			n.failures = append(n.failures, fault)
		}
		if to := n.targets[i]; len(to.formers) > 0 {
			formers = append(formers, to.formers...)
			p.noteMove(n, ref, to.node.path())
		}
	}
	return formers
}

func (p *pass) noteMove(n *node, ref importer.Ref, now string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.report.Notices = append(p.report.Notices, problem.Problem{
		Path: project.Display(n.path()), Line: ref.Line, Column: ref.Column,
		Message: fmt.Sprintf("%q is now %s; the reference still resolves", strings.TrimPrefix(ref.Path, "/"), project.Display(now)),
	})
}

func (p *pass) linkOne(n *node, ref importer.Ref, to target) (asset.Ref, error) {
	if to.node == nil && !ref.ID.IsZero() {
		to = p.byPartID()[ref.ID]
	}
	if to.node == nil {
		if slot, kind, found := p.base.resolve(n, ref); found {
			return slot, checkKind(ref, kind)
		}
		return asset.Ref{}, p.dangling(n, ref)
	}
	if to.node.done() {
		return to.slot(ref)
	}
	// Its own error says it all. While watching, its last good blobs are what is linked to.
	if p.watching && to.node.id.IsZero() {
		return asset.Ref{}, fmt.Errorf("waits for %s, which has no id yet", project.Display(to.node.path()))
	}
	slot, _ := to.slot(ref)
	return slot, nil
}

func (to target) slot(ref importer.Ref) (asset.Ref, error) {
	slot, kind := asset.Ref{ID: to.node.publicID()}, to.node.file.Kind
	if to.part != "" {
		part := to.node.findPart(to.part)
		if part == nil {
			return slot, fmt.Errorf("%s has no %q%s", to.node.path(), to.part, suggest.Hint(to.part, slices.Sorted(maps.Keys(to.node.partNames()))))
		}
		to.part, slot.ID, kind = part.Part, slot.ID.Part(part.Part), part.Kind
	}
	if ref.Use.Role != asset.NoRole {
		slot.Variant = to.node.variantFor(to.part, ref.Use)
	}
	return slot, checkKind(ref, kind)
}

func checkKind(ref importer.Ref, kind asset.Kind) error {
	if ref.Kind == 0 || ref.Kind == kind {
		return nil
	}
	name := strings.TrimPrefix(ref.Path, "/")
	if name == "" {
		name = ref.ID.String()
	}
	return fmt.Errorf("%q is a %s, and a %s is needed here", name, kind, ref.Kind)
}

// variantFor returns the variant that the plan made for one use of an image.
func (n *node) variantFor(part string, use asset.Variant) (best asset.Variant) {
	bestScore := -1
	for _, j := range n.latest() {
		score := 0
		for _, fits := range []bool{j.Variant.Role == use.Role || j.reason == pack.BySetting, j.Variant.Cutoff == use.Cutoff, j.Variant.Wrap == use.Wrap} {
			if score *= 2; fits {
				score++
			}
		}
		if j.part == part && score > bestScore {
			best, bestScore = j.Variant, score
		}
	}
	return best
}

// partNames maps each name that reaches a sub-asset, former ones too, to that sub-asset.
func (n *node) partNames() map[string]*cache.Blob {
	jobs := n.latest()
	if len(jobs) == 0 || len(jobs[0].Parts)+len(jobs[0].Images) == 0 {
		return nil
	}
	names := map[string]*cache.Blob{}
	for part := range jobs[0].SubAssets {
		names[part.Part] = part
	}
	for _, renamed := range n.details.Parts {
		if names[renamed.Old] == nil && names[renamed.New] != nil {
			names[renamed.Old] = names[renamed.New]
		}
	}
	return names
}

// findPart looks up a sub-asset by the path rule. A live name wins over a former one.
func (n *node) findPart(name string) (found *cache.Blob) {
	names := n.partNames()
	if exact := names[name]; exact != nil {
		return exact
	}
	for _, other := range slices.Sorted(maps.Keys(names)) {
		if asset.FoldPath(other) == asset.FoldPath(name) && (found == nil || names[other].Part == other) {
			found = names[other]
		}
	}
	return found
}
