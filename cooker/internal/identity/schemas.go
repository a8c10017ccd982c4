package identity

import (
	"maps"
	"slices"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

// schemas says which settings a sidecar may hold.
type schemas struct {
	bare map[asset.Kind]settings.Schema
	// entries adds dotted names to a kind's bare ones: its own, and for what may
	// embed images, a texture's.
	entries  map[asset.Kind]settings.Schema
	defaults settings.Schema
}

func newSchemas(bare map[asset.Kind]settings.Schema) *schemas {
	s := &schemas{bare: bare, entries: map[asset.Kind]settings.Schema{}}
	for _, kind := range slices.Sorted(maps.Keys(bare)) {
		dotted := bare[kind].Under(kind.String())
		s.defaults, s.entries[kind] = append(s.defaults, dotted...), slices.Concat(bare[kind], dotted)
		if !slices.Contains([]asset.Kind{asset.Texture, asset.Raw, asset.Table, asset.Level, asset.Shader}, kind) {
			s.entries[kind] = append(s.entries[kind], bare[asset.Texture].Under(asset.Texture.String())...)
		}
	}
	return s
}

func passes(schema settings.Schema, values settings.Values) bool {
	return !slices.ContainsFunc(values, func(value settings.Value) bool { return schema.Check(value) != nil })
}

func (s *schemas) pass(kind asset.Kind, values settings.Values) bool {
	return passes(s.entries[kind], values)
}

func (s *schemas) passDefaults(values settings.Values) bool { return passes(s.defaults, values) }

// qualify gives an entry's bare settings their kind. They come last, and so win.
func (s *schemas) qualify(kind asset.Kind, values settings.Values) []settings.Value {
	var dotted, own []settings.Value
	for _, value := range values {
		if _, isBare := s.bare[kind].Field(value.Name); isBare {
			value.Name = kind.String() + "." + value.Name
			own = append(own, value)
		} else {
			dotted = append(dotted, value)
		}
	}
	return append(dotted, own...)
}

// check lists the settings of a plan that are unknown or ill-typed.
func (s *schemas) check(p *plan) problem.List {
	const mostListed = 100 // Finding a setting's line means a search of its table.
	var problems problem.List
	for _, f := range p.folders {
		for _, value := range f.defaults {
			if err := s.defaults.Check(value); err != nil && !f.ignored && f.sidecar != nil && len(problems) < mostListed {
				problems = append(problems, problem.Problem{Path: sidecarPath(f.path), Line: f.sidecar.DefaultLine(value.Name), Message: err.Error(), Fix: s.defaultFix(value)})
			}
		}
	}
	for _, r := range p.recordsThat(func(r *record) bool { return r.home != nil && r.file != nil && r.file.source && r.origin != nil }) {
		for _, value := range r.Settings {
			if err := s.entries[r.file.kind].Check(value); err != nil && len(problems) < mostListed {
				problems = append(problems, r.problem(value.Name, r.file.name+": "+err.Error(), ""))
			}
		}
	}
	return problems
}

// defaultFix helps with a default that lacks its kind.
func (s *schemas) defaultFix(value settings.Value) string {
	for _, kind := range slices.Sorted(maps.Keys(s.bare)) {
		if _, known := s.bare[kind].Field(value.Name); known {
			return "a default starts with the kind that it is for: " + kind.String() + "." + value.Name
		}
	}
	return ""
}
