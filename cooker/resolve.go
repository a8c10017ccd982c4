package cooker

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// target is the source, and the part of it, that a reference names.
type target struct {
	node *node
	part string
	// formers are the former paths by which it was found.
	formers []identity.Former
}

// isImage reports whether a target may be cooked as a texture. The plan must not
// write to any other source, whose job may be running.
func (t target) isImage() bool {
	return t.node != nil && (t.node.file.Kind == asset.Texture || t.node.links != nil)
}

// located is a file that a source names by path.
type located struct {
	folder  *scan.Folder
	place   int
	formers []identity.Former
}

func (l located) file() *scan.File { return &l.folder.Files[l.place] }

// joinPath turns a name in a source into a path from assets/, which starts with
// "../" if it leads out of that folder.
func joinPath(from, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "/") {
		from = "."
	}
	joined := path.Join(from, name)
	if outside, left := strings.CutPrefix(joined, "../"); left {
		if first, rest, _ := strings.Cut(outside, "/"); strings.EqualFold(first, project.AssetsName) {
			return path.Clean(rest)
		}
	}
	return joined
}

// locate finds the file that a source names. A live file at that path wins over
// one that has moved from it, and the source's own folder wins over those that
// the source has itself moved from.
func (p *pass) locate(n *node, name string) located {
	found := p.locatePath(joinPath(n.folder.Path, name))
	for _, was := range slices.Backward(n.details.Was) {
		if found.folder != nil {
			break
		}
		if found = p.locatePath(joinPath(path.Dir(was), name)); found.folder != nil {
			found.formers = append(found.formers, identity.Former{ID: n.id, Path: was})
		}
	}
	return found
}

func (p *pass) locatePath(assetPath string) located {
	if holder, place := p.tree.Find(assetPath); holder != nil {
		return located{folder: holder, place: place}
	}
	if holder, place := p.catalog.Former(assetPath); holder != nil {
		return located{holder, place, []identity.Former{{ID: p.catalog.Folders[holder.Index].IDs[place], Path: assetPath}}}
	}
	return located{}
}

// resolveAll finds the sources that a probed source refers to. A source that
// was not probed, being broken while watching or only asked about, goes on using
// its textures as it did, so that they keep their variants.
func (p *pass) resolveAll(n *node) {
	if (p.watching || p.inspecting) && !n.probed && len(n.previous) > 0 {
		n.linked().refs = n.previous[0].Refs
	}
	if n.links == nil {
		return
	}
	n.targets = make([]target, len(n.refs))
	for i, ref := range n.refs {
		n.targets[i] = p.resolve(n, ref)
	}
}

// resolve returns a target without a node if the project has no such source.
func (p *pass) resolve(n *node, ref importer.Ref) target {
	switch {
	case ref.Part != "":
		return target{node: n, part: ref.Part}
	case ref.Path == "":
		return p.byID()[ref.ID]
	}
	found, part := p.locate(n, ref.Path), ""
	if i := strings.LastIndex(ref.Path, asset.PartSeparator); found.folder == nil && i >= 0 {
		found, part = p.locate(n, ref.Path[:i]), ref.Path[i+1:]
	}
	if found.folder == nil || found.file().Class != scan.Source {
		return target{}
	}
	return target{&p.folders[found.folder.Index].nodes[found.place], part, found.formers}
}

// ids returns each id that resolves to a source.
func (n *node) ids() []asset.ID { return append([]asset.ID{n.id}, n.details.Aliases...) }

func (p *pass) indexIDs() map[asset.ID]target {
	targets := map[asset.ID]target{}
	for n := range p.sources {
		for _, id := range n.ids() {
			targets[id] = target{node: n}
		}
	}
	delete(targets, asset.ID{})
	return targets
}

// indexPartIDs may run only once every job has ended.
func (p *pass) indexPartIDs() map[asset.ID]target {
	targets := map[asset.ID]target{}
	for n := range p.sources {
		for name := range n.partNames() {
			for _, id := range n.ids() {
				targets[id.Part(name)] = target{node: n, part: name}
			}
		}
	}
	return targets
}

// dangling explains a reference that names nothing.
func (p *pass) dangling(n *node, ref importer.Ref) problem.Problem {
	noun, name := "asset", ref.ID.String()
	if ref.Kind != 0 {
		noun = ref.Kind.String()
	}
	deleted, wasDeleted := p.catalog.TombstoneOf(ref.ID)
	fault := problem.Problem{Fix: "add it, or correct the " + n.file.Kind.String()}
	if n.file.Kind == asset.Table {
		fault.Fix += `; if that column holds no assets, set columns.NAME = "text" for the table in assets.toml`
	}
	if ref.Path != "" {
		name = fmt.Sprintf("%q", strings.TrimPrefix(ref.Path, "/"))
		wanted, _, _ := strings.Cut(joinPath(n.folder.Path, ref.Path), asset.PartSeparator)
		deleted, wasDeleted = p.catalog.TombstoneAt(wanted)
		if hint := p.whyNoSource(n, ref.Path, wanted); hint != "" {
			fault.Fix = hint
		}
	}
	if wasDeleted {
		fault.Fix = fmt.Sprintf("it was last seen as %s, and deleted; restore it, or correct the %s", deleted.Path, n.file.Kind)
	}
	fault.Message = fmt.Sprintf("%s %s not found", noun, name)
	return fault
}

func (p *pass) whyNoSource(n *node, name, wanted string) string {
	if found := p.locate(n, name); found.folder != nil && found.file().Class == scan.Ignored {
		return "cook.toml ignores that file"
	} else if found.folder != nil {
		return fmt.Sprintf("the file is there, but %q files are not cooked", path.Ext(name))
	}
	if strings.HasPrefix(wanted, "../") {
		return "that is outside assets/, and only what is in that folder is cooked"
	}
	if inside, prefixed := strings.CutPrefix(wanted, project.AssetsName+"/"); prefixed && strings.HasPrefix(name, "/") && p.locatePath(inside).folder != nil {
		return fmt.Sprintf("paths start inside assets/, so write %q", inside)
	}
	for _, other := range p.tree.Folders {
		if i, found := other.Find(path.Base(wanted)); found && other.Files[i].Class == scan.Source {
			return fmt.Sprintf("there is a %s; copy it to %s, or correct the %s", project.Display(other.PathOf(&other.Files[i])), project.Display(wanted), n.file.Kind)
		}
	}
	return ""
}
