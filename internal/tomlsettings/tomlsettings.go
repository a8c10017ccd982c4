// Package tomlsettings is what cook.toml and assets.toml have in common: settings
// as TOML, and faults as problems.
package tomlsettings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/internal/tomldoc"
)

// types is zero for what a setting cannot be.
var types = [tomldoc.Time + 1]settings.Type{
	tomldoc.Bool: settings.Bool, tomldoc.Int: settings.Int, tomldoc.Float: settings.Number, tomldoc.String: settings.String,
}

// Read flattens the values of a table to dotted names. Each that check refuses
// is a problem with its line.
func Read(nodes []tomldoc.Node, check func(settings.Value) error) (settings.Values, problem.List) {
	var values settings.Values
	var problems problem.List
	var visit func(prefix string, nodes []tomldoc.Node)
	visit = func(prefix string, nodes []tomldoc.Node) {
		for _, node := range nodes {
			if node.Type == tomldoc.Table {
				visit(prefix+node.Key+".", node.Children)
				continue
			}
			value := settings.Value{Name: prefix + node.Key, Type: types[node.Type], Text: node.Text}
			if node.Type == tomldoc.Array && !slices.ContainsFunc(node.Children, isNoString) {
				value.Type = settings.List
				value.Text = tomldoc.List(node.Children, func(element tomldoc.Node) string { return tomldoc.Quote(element.Text) })
			}
			err := check(value)
			if err == nil && value.Type == 0 {
				err = fmt.Errorf("setting %q cannot be a date, or a list of anything but strings in quotes", value.Name)
			}
			if err != nil {
				problems = append(problems, problem.Problem{Line: node.Line, Message: err.Error()})
			} else {
				values = append(values, value)
			}
		}
	}
	visit("", nodes)
	return settings.Values(nil).With(values...), problems
}

func isNoString(node tomldoc.Node) bool { return node.Type != tomldoc.String }

// Literal returns a setting's value as TOML that Read gives back.
func Literal(value settings.Value) string {
	switch {
	case value.Type == settings.String:
		return tomldoc.Quote(value.Text)
	case value.Type != settings.Number:
		return value.Text
	case strings.ContainsAny(value.Text, ".eIN"):
		return strings.ToLower(value.Text)
	}
	return value.Text + ".0"
}

// Problems returns an error of tomldoc's as a problem with its place in a file.
func Problems(path string, err error) problem.List {
	if syntax, ok := errors.AsType[tomldoc.Error](err); ok {
		err = problem.Problem{Line: syntax.Line, Column: syntax.Column, Message: syntax.Message}
	}
	return problem.From(path, err)
}
