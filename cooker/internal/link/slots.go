package link

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// fillSlots returns what each of a source's references is linked to.
func (l *linker) fillSlots(s *source.Source, refs []importer.Ref) []asset.Ref {
	if len(refs) == 0 {
		return nil
	}
	slots := make([]asset.Ref, len(refs))
	for i, ref := range refs {
		target := l.plan.Resolve(s, ref)
		if to := target.Source; to != nil && to.ID.IsZero() && to.File.Err != nil {
			l.Waiting[s] = true
			continue
		}
		slot, err := l.slot(s, ref, target)
		if err != nil {
			failure := problem.From(project.Display(s.Path()), err)[0]
			failure.Line, failure.Column = ref.Line, ref.Column
			l.fail(s, failure)
		}
		if len(target.Formers) > 0 {
			l.noteMove(s, ref, target.Source.Path(), target.Formers)
		}
		slots[i] = slot
	}
	return slots
}

func (l *linker) noteMovedInputs(s *source.Source, inputs []cache.Input) {
	for _, input := range inputs {
		if !input.IsFile() {
			continue
		}
		if found := s.Locate(input.Name); len(found.Formers) > 0 {
			l.noteMove(s, importer.Ref{Path: input.Name}, found.Path(), found.Formers)
		}
	}
}

// noteMove keeps the former paths that a reference relies on, and tells the user.
func (l *linker) noteMove(s *source.Source, ref importer.Ref, now string, formers []identity.Former) {
	l.Usage.Was = append(l.Usage.Was, formers...)
	l.Notices = append(l.Notices, problem.Problem{
		Path: project.Display(s.Path()), Line: ref.Line, Column: ref.Column,
		Message: fmt.Sprintf("%q is now %s; the reference still resolves", strings.TrimPrefix(ref.Path, "/"), project.Display(now)),
	})
}

func (l *linker) slot(s *source.Source, ref importer.Ref, target source.Target) (asset.Ref, error) {
	switch {
	case target.Source == nil:
		return l.baseSlot(s, ref)
	case l.plan.Jobs(target.Source).Done():
		return l.sourceSlot(ref, target)
	case target.Source.ID.IsZero():
		return asset.Ref{}, fmt.Errorf("waits for %s, which has no id yet", project.Display(target.Source.Path()))
	}
	// The target's own error says it all. A watch keeps its last good blobs, and
	// those are what is linked to.
	slot, _ := l.sourceSlot(ref, target)
	return slot, nil
}

func (l *linker) sourceSlot(ref importer.Ref, target source.Target) (asset.Ref, error) {
	to, partName := target.Source, ""
	slot, kind := asset.Ref{ID: to.PublicID()}, to.File.Kind
	if target.Part != "" {
		part := l.plan.FindPart(to, target.Part)
		if part == nil {
			names := slices.Sorted(maps.Keys(l.plan.PartNames(to)))
			return slot, fmt.Errorf("%s has no %q%s", to.Path(), target.Part, suggest.Hint(target.Part, names))
		}
		partName, kind = part.Part, part.Kind
		slot.ID = partID(l.plan, to, slot.ID, part)
	}
	if ref.Use != (asset.Variant{}) {
		slot.Variant = l.plan.VariantFor(to, partName, ref.Use)
	}
	return slot, checkKind(ref, kind)
}

// baseSlot links a reference that no source answers, as a mod's base may.
func (l *linker) baseSlot(s *source.Source, ref importer.Ref) (asset.Ref, error) {
	set := l.plan.Set()
	entry, found := set.Base.Find(ref.ID)
	if ref.Path != "" {
		entry, found = set.Base.FindPath(s.Join(ref.Path))
	}
	if !found {
		if at := s.Locate(ref.Path); ref.Path != "" && at.File != nil && at.File.AwaitsUse() {
			l.Wanted = append(l.Wanted, at.Path())
		}
		return asset.Ref{}, dangling(set, s, ref)
	}
	return asset.Ref{ID: entry.ID(), Variant: ref.Use}, checkKind(ref, entry.Kind())
}

func checkKind(ref importer.Ref, kind asset.Kind) error {
	if ref.Kind == 0 || ref.Kind == kind {
		return nil
	}
	name := strings.TrimPrefix(ref.Path, "/")
	if name == "" {
		name = ref.ID.String()
	}
	wrong := problem.Problem{Message: fmt.Sprintf("%q is a %s, and a %s is needed here", name, kind, ref.Kind)}
	if kind == asset.Sprite {
		wrong.Fix = "the base ships it only in an atlas; override it, or use an image of your own"
	}
	if kind == asset.Raw {
		wrong.Fix = fmt.Sprintf("it ships as it is: no importer makes a %s of it, or raw in cook.toml matches it", ref.Kind)
	}
	return wrong
}
