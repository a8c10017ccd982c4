package cooker

import (
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Parts names the sub-assets of one source, and imports it if it has changed.
func (w *Workspace) Parts(tree *scan.Tree, catalog *identity.Catalog, source string) (parts identity.Parts, err error) {
	p, err := w.pass(tree, catalog)
	if err != nil {
		return parts, err
	}
	holder, place := tree.Find(source)
	n := &p.folders[holder.Index].nodes[place]
	if n.file == nil || n.file.Kind == asset.Texture {
		return parts, nil
	}
	if len(n.previous) > 0 {
		for part := range n.previous[0].SubAssets {
			parts.Built = append(parts.Built, part.Part)
		}
	}
	parts.Now = parts.Built
	p.addJob(n, job{Recipe: cache.Recipe{Content: n.file.Hash}}, n.file.Size, func(t *task) {
		_, err = p.attempt(t, func(inputs *recorder) (err error) {
			parts.Now, err = p.importParts(t, inputs)
			return err
		})
	})
	return parts, problem.From(project.Display(source), err).Err()
}

// importParts keeps nothing of what it cooks.
func (p *pass) importParts(t *task, inputs *recorder) (names []string, err error) {
	probe, err := p.probe(t, inputs)
	if err != nil {
		return nil, err
	}
	result, err := probe.Cook(p.ctx)
	for _, part := range result.Parts {
		names = append(names, part.Name)
	}
	for _, image := range probe.Images {
		names = append(names, image.Part)
	}
	return names, err
}
