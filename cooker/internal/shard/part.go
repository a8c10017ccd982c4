package shard

import (
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/caches"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
)

// Part is a shard that reads only its own files, as one must in a checkout of Git LFS
// pointers. It makes two passes: its sources that are not images, and then its images.
//
// An image is cooked for its uses, and those are in other shards' models, so the shards
// leave each other notes in the cache. No shard waits. Each takes these steps in order:
//
//  1. It cooks its models, and puts a note of their uses.
//  2. For each use that was news, it looks for the note of that image's pointer.
//  3. It fetches its own images, which puts the notes of their pointers.
//  4. It reads the uses of the other shards' models, and plans its images.
//
// If step 2 finds no note, the image's shard is not past its step 3, and will see the
// use in its step 4. If it finds one, that shard may have planned without the use, so
// this one takes the image on as well. In any order of shards, some shard thus cooks
// each variant. Nothing here decides what ships: the last job cooks whatever is missing.
type Part struct {
	Shard
	Notes *caches.Notes
	Scope cache.Scope
	// LeftToLast reports whether a file would only be copied, which is the last job's work.
	LeftToLast func(*scan.File) bool
	// Images says that the second pass has begun.
	Images bool

	// owners is for the tree of the latest scan.
	owners map[*scan.File]int
	// adopted has the paths of the other shards' images that this one cooks too.
	adopted map[string]bool
}

// Choose serves as scan.Pointers.Choose.
func (p *Part) Choose(tree *scan.Tree) func(*scan.Folder, *scan.File) bool {
	// A large input counts, for the sake of the model that may read it.
	dealt := func(file *scan.File) bool {
		return file.Class == scan.Input || file.Class == scan.Source && !p.LeftToLast(file)
	}
	p.owners = p.dealFiles(tree, dealt)
	return p.has
}

// has reports whether a file is this pass's to cook.
func (p *Part) has(folder *scan.Folder, file *scan.File) bool {
	if file.Kind == asset.Texture {
		return p.Images && (p.owners[file] == p.Number || p.adopted[folder.PathOf(file)])
	}
	return p.owners[file] == p.Number && !p.LeftToLast(file)
}

// Skips reports whether a source gets no job in this pass.
func (p *Part) Skips(s *source.Source) bool {
	return s.File.Unread() || !p.has(s.Folder.Folder, s.File)
}

// UsesToPlan is step 4. The first pass plans no image, and needs none.
func (p *Part) UsesToPlan(set *source.Set) plan.Probes {
	if !p.Images {
		return nil
	}
	return p.foreignUses(set)
}

// foreignUses returns those by the other shards' sources, as far as they have left notes.
func (p *Part) foreignUses(set *source.Set) plan.Probes {
	foreign := source.Collect(set, func(list []*source.Source, s *source.Source) []*source.Source {
		if p.owners[s.File] != p.Number && mayUseImages(s) {
			list = append(list, s)
		}
		return list
	})
	return Uses{p.Notes, p.Scope}.get(set, foreign)
}

// Adopt is step 2, for the sources of the first pass whose uses were news.
func (p *Part) Adopt(set *source.Set, news plan.Probes) {
	wanted := map[use]bool{}
	for s, probe := range news {
		for _, u := range usesIn(s, probe) {
			if u.image.File.Kind == asset.Texture && p.owners[u.image.File] != p.Number {
				wanted[u] = true
			}
		}
	}
	p.adopted = map[string]bool{}
	noted := p.notedImages(set, wanted)
	if len(noted) == 0 {
		return
	}
	// An image's shard needs no help with a use that one of its own sources has.
	for s, probe := range p.foreignUses(set) {
		for _, u := range usesIn(s, probe) {
			if p.owners[s.File] == p.owners[u.image.File] {
				delete(wanted, u)
			}
		}
	}
	for u := range wanted {
		if noted[u.image] {
			p.adopted[u.image.Path()] = true
		}
	}
}

// notedImages returns the images of some uses whose hashes are known without a download.
func (p *Part) notedImages(set *source.Set, uses map[use]bool) map[*source.Source]bool {
	noted := map[*source.Source]bool{}
	var images []*source.Source
	for u := range uses {
		if !noted[u.image] {
			noted[u.image] = true
			images = append(images, u.image)
		}
	}
	hashes := make([]asset.Hash, len(images))
	p.Notes.Each(len(images), func(i int) { hashes[i] = set.Tree.NotedHash(images[i].File) })
	for i, image := range images {
		if hashes[i].IsZero() {
			delete(noted, image)
		}
	}
	return noted
}

// use is one way in which an image is used.
type use struct {
	image *source.Source
	how   asset.Variant
}

func usesIn(s *source.Source, probe plan.Probe) (uses []use) {
	for _, ref := range probe.Refs {
		if target := s.Resolve(ref); target.Source != nil {
			uses = append(uses, use{target.Source, ref.Use})
		}
	}
	return uses
}
