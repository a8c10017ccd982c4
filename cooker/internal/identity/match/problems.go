package match

import (
	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/problem"
)

// maxWrongSettings is how many are listed, since finding a setting's line means
// a search of its table.
const maxWrongSettings = 100

// Problems returns the contradictions among the sidecars and decisions, such as
// a repeated uuid. A plan that has any must not be written.
func (p *Plan) Problems() problem.List { return p.problems }

// WrongSettings lists the settings that are unknown or ill-typed. An entry's are
// checked against the kind of the file that the plan gives it.
func (p *Plan) WrongSettings(schemas *schema.Set) problem.List {
	var problems problem.List
	for _, f := range p.folders {
		if f.Ignored || f.Sidecar == nil {
			continue
		}
		for _, value := range f.defaults {
			if err := schemas.Defaults().Check(value); err != nil && len(problems) < maxWrongSettings {
				problems = append(problems, problem.Problem{
					Path:    assetpath.DisplaySidecar(f.Path),
					Line:    f.Sidecar.DefaultLine(value.Name),
					Message: err.Error(),
					Fix:     schemas.DefaultFix(value.Name),
				})
			}
		}
	}
	for _, r := range p.records {
		if r.origin == nil || r.home == nil || r.file == nil || !r.file.Source || r.file.Unknown {
			continue
		}
		for _, value := range r.Settings {
			if err := schemas.Entry(r.file.Kind).Check(value); err != nil && len(problems) < maxWrongSettings {
				problems = append(problems, r.problem(value.Name, r.file.Name+": "+err.Error(), ""))
			}
		}
	}
	return problems
}
