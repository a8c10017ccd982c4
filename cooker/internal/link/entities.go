package link

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/levelpatch"
	"github.com/galley/galley/internal/project"
)

// CheckEntities fails each level of a mod whose base has taken the id of an entity
// that the mod added.
//
// The source cannot say so: an id that the base lacks adds an entity, and one that
// it has changes that. So each build records the added ids in the level's entry, and
// the next compares. It returns the blobs that read did not find.
func (index *Index) CheckEntities(p *plan.Plan, read func(asset.Hash) ([]byte, bool)) (lost []asset.Hash) {
	if p.Set().Base == nil {
		return nil
	}
	for s := range p.Set().All {
		if s.File.Kind != asset.Level || !index.Ships(p, s) || !p.Jobs(s)[0].Patch {
			continue
		}
		hash := p.Jobs(s)[0].Main.Hash
		data, found := read(hash)
		patch, err := levelpatch.Open(blob.Clone(data))
		if !found || err != nil {
			lost = append(lost, hash)
			continue
		}
		index.checkEntities(s, &patch)
	}
	return lost
}

func (index *Index) checkEntities(s *source.Source, patch *levelpatch.Patch) {
	added, changed := patch.Entities()
	recorded, err := parseIDs(s.Details.Settings.String(schema.Adds))
	taken := slices.DeleteFunc(changed, func(id level.EntityID) bool { return !recorded.has(id) })
	failure := problem.Problem{Path: project.Display(s.Path())}
	switch {
	case err != nil:
		failure.Message = fmt.Sprintf("%s in its entry in assets.toml: %v", schema.Adds, err)
	case len(taken) > 0:
		failure.Message = fmt.Sprintf("the base now has entities under ids that this level gave its own, and they would be changed or removed: %.200s", spansOf(taken))
		failure.Fix = "give yours other ids, far above the game's, and in a whole level copy in the game's\nto change the game's on purpose, take the ids out of " + schema.Adds + " in its entry in assets.toml"
	default:
		mark := settings.Value{Name: schema.Adds, Type: settings.String, Text: spansOf(added).String()}
		index.Usage.Settings[s.ID] = index.Usage.Settings[s.ID].With(mark)
		return
	}
	index.Failed[s] = true
	index.Failures = append(index.Failures, failure)
	index.Items = slices.DeleteFunc(index.Items, func(item pack.Item) bool { return item.ID == s.PublicID() || item.Target == s.PublicID() })
}

// spans is a set of ids, lowest first. It is written as "7 9000-9012".
type spans []span

type span struct{ first, last level.EntityID }

// spansOf takes sorted ids.
func spansOf(ids []level.EntityID) (all spans) {
	for _, id := range ids {
		if end := len(all) - 1; end >= 0 && id <= all[end].last+1 {
			all[end].last = id
		} else {
			all = append(all, span{id, id})
		}
	}
	return all
}

func (all spans) has(id level.EntityID) bool {
	_, found := slices.BinarySearchFunc(all, id, func(s span, id level.EntityID) int {
		switch {
		case s.last < id:
			return -1
		case s.first > id:
			return 1
		}
		return 0
	})
	return found
}

func (all spans) String() string {
	words := make([]string, len(all))
	for i, s := range all {
		words[i] = fmt.Sprint(s.first)
		if s.last > s.first {
			words[i] += fmt.Sprint("-", s.last)
		}
	}
	return strings.Join(words, " ")
}

func parseIDs(text string) (all spans, err error) {
	for word := range strings.FieldsSeq(text) {
		from, to, isRange := strings.Cut(word, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 53)
		last, lastErr := strconv.ParseUint(to, 10, 53)
		next := span{level.EntityID(first), level.EntityID(last)}
		if firstErr != nil || lastErr != nil || last < first || len(all) > 0 && next.first <= all[len(all)-1].last {
			return nil, fmt.Errorf(`%.40q is out of place; list ids lowest first, as in "7 9000-9012"`, word)
		}
		all = append(all, next)
	}
	return all, nil
}
