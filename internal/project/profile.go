package project

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
)

// profileName keeps a profile's folder distinct and inside build/ on every system.
var profileName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

const longestProfileName = 64

func (r *reader) profiles(table tomldoc.Node, profiles map[string]tomldoc.Node) {
	if !r.is(table, tomldoc.Table) {
		return
	}
	for _, node := range table.Children {
		if !profileName.MatchString(node.Key) || len(node.Key) > longestProfileName {
			r.fail(node, fmt.Errorf("profile name %q must be up to %d lower-case letters, digits, - and _", node.Key, longestProfileName))
		} else if r.is(node, tomldoc.Table) {
			profiles[node.Key] = node
		}
	}
}

// CheckProfile returns an error unless the project has that profile.
func (c *Config) CheckProfile(name string) error {
	if _, found := c.profiles[name]; found {
		return nil
	}
	return problem.Problem{
		Message: fmt.Sprintf("no profile is named %q%s", name, suggest.Among(name, c.Profiles())),
		Fix:     "each profile is a [profiles.NAME] table in " + ConfigName,
	}
}

// Profile returns what a profile overrides. Schema and the result have names
// such as "texture.max_size". In the file, a bare "max_size" stands for that
// setting of each kind that has it. A fault in any profile is an error, so that
// it does not wait for the day of a release.
func (c *Config) Profile(name string, schema settings.Schema) (settings.Values, error) {
	if err := c.CheckProfile(name); err != nil {
		return nil, err
	}
	bare := slices.Clone(schema)
	for i := range bare {
		_, bare[i].Name, _ = strings.Cut(bare[i].Name, ".")
	}
	var written settings.Values
	var problems problem.List
	for _, other := range c.Profiles() {
		values, faults := tomlsettings.Read(c.profiles[other].Children, slices.Concat(schema, bare).Check)
		problems = append(problems, faults...)
		if other == name {
			written = values
		}
	}
	var overrides settings.Values
	for _, value := range written {
		for i, field := range bare {
			if _, governs := (settings.Schema{field}).Field(value.Name); governs {
				kind := strings.TrimSuffix(schema[i].Name, field.Name)
				overrides = overrides.With(settings.Value{Name: kind + value.Name, Type: value.Type, Text: value.Text})
			}
		}
	}
	qualified := slices.DeleteFunc(written, func(value settings.Value) bool {
		_, known := schema.Field(value.Name)
		return !known
	})
	return overrides.With(qualified...), problem.From(ConfigName, problems.Err()).Err()
}

// Profiles returns the names of the project's profiles, sorted.
func (c *Config) Profiles() []string { return slices.Sorted(maps.Keys(c.profiles)) }
