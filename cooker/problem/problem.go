// Package problem is how the cooker reports what is wrong: a place, a cause
// and a fix.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// Code names a kind of warning, in lower case with hyphens. It never changes, so
// that allow in cook.toml can accept the warning.
type Code string

// Problem is an error, a warning or a notice about one file.
type Problem struct {
	// Path is relative to the project, such as "assets/props/oak.gltf". An
	// importer leaves it empty, since its results are shared between paths.
	Path    string `json:"path"`
	Line    int    `json:"line,omitempty"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	// Code is set on warnings.
	Code Code `json:"code,omitempty"`
	// Fix says what to do, on as many lines as it takes.
	Fix string `json:"fix,omitempty"`
	// Input, from an importer, places the problem in another file that the
	// source read, by the name that it was read under. From turns it into Path.
	Input string `json:"-"`
}

func (p Problem) Error() string {
	place := p.Path
	switch {
	case p.Line > 0 && place == "":
		place = fmt.Sprintf("line %d", p.Line)
	case p.Line > 0:
		place = fmt.Sprintf("%s:%d", place, p.Line)
	}
	if p.Line > 0 && p.Column > 0 {
		place = fmt.Sprintf("%s:%d", place, p.Column)
	}
	text := p.Message
	if p.Code != "" {
		text += " [" + string(p.Code) + "]"
	}
	if place != "" {
		text = place + ": " + text
	}
	if p.Fix != "" {
		text += "\n  " + strings.ReplaceAll(p.Fix, "\n", "\n  ")
	}
	return text
}

// List is several problems as one error.
type List []Problem

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Err returns l as an error, or nil if it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}

// Sort orders l by place, and then by message.
func (l List) Sort() {
	slices.SortStableFunc(l, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	})
}

// From turns any error into problems, and gives path to those that have none.
func From(path string, err error) List {
	if err == nil {
		return nil
	}
	list, isList := errors.AsType[List](err)
	if !isList {
		one, isProblem := errors.AsType[Problem](err)
		if !isProblem {
			one = Problem{Message: err.Error()}
		}
		list = List{one}
	}
	list = slices.Clone(list)
	for i := range list {
		list[i].Path = cmp.Or(list[i].Path, path)
		list[i].moveToInput()
	}
	return list
}

func (p *Problem) moveToInput() {
	if p.Input == "" || p.Path == "" {
		return
	}
	folder := path.Dir(p.Path)
	if path.IsAbs(p.Input) {
		folder, _, _ = strings.Cut(p.Path, "/")
	}
	p.Fix = strings.TrimSpace("read by " + p.Path + "\n" + p.Fix)
	p.Path, p.Input = path.Join(folder, p.Input), ""
}
