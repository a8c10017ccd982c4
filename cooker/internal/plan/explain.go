package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// explain says, a reason on each line, how a job differs from the last build's.
func (p *Planner) explain(s *source.Source, j *Job) string {
	var before *Job
	previous := p.Previous[s.Index]
	for i := range previous {
		if other := &previous[i]; other.Part == j.Part && (before == nil || other.Variant == j.Variant) {
			before = other
		}
	}
	if before == nil {
		return "it is new at this path in the " + p.Scope.Profile + " profile"
	}
	var reasons []string
	note := func(changed bool, reason string) {
		if changed {
			reasons = append(reasons, reason)
		}
	}
	note(before.Origin.Tool != p.Origin.Tool, "the cooker binary changed")
	note(before.Importer != j.Importer, fmt.Sprintf("its importer changed from %s to %s", before.Importer, j.Importer))
	note(before.Content != j.Content, "the source changed")
	note(before.Variant != j.Variant, fmt.Sprintf("its use changed from %s to %s", before.Variant, j.Variant))
	note(before.Variant == j.Variant && before.Tentative != j.Tentative, "the reason for its role changed")
	reasons = append(reasons, changedSettings(before.Settings, j.Settings)...)
	for _, input := range before.Inputs {
		now, _ := p.Inputs.Hash(s, input.Input)
		note(now != input.Hash, changedInput(input, now))
	}
	note(len(reasons) == 0 && before.Origin != p.Origin, "the build used another cache")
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
	case importer.Listing:
		return fmt.Sprintf("other files match %q", before.Name)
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
