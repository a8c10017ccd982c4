package project

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/internal/tomldoc"
)

// Allowances are the warnings that a project accepts.
type Allowances []allowance

type allowance struct {
	code problem.Code
	// files is empty where the warning is accepted everywhere.
	files Patterns
	line  int
}

// allowances reads ["CODE", "CODE:pattern"].
func (r *reader) allowances(node tomldoc.Node) (all Allowances) {
	for _, text := range r.texts(node) {
		code, pattern, limited := strings.Cut(text, ":")
		// The brackets are those in which a build prints a code.
		next := allowance{code: problem.Code(strings.Trim(code, " []")), line: node.Line}
		if limited {
			var err error
			next.files, err = ParsePattern(strings.TrimSpace(pattern))
			if err != nil {
				r.fail(node, err)
			}
		}
		all = append(all, next)
	}
	return all
}

// Check refuses each code that is not among the known ones. Only the cooker can
// say which those are, since a studio's importers add theirs.
func (l Allowances) Check(known []problem.Code) error {
	var names []string
	for _, code := range known {
		names = append(names, string(code))
	}
	var problems problem.List
	for _, one := range l {
		if !slices.Contains(known, one.code) {
			problems = append(problems, problem.Problem{
				Path:    ConfigName,
				Line:    one.line,
				Message: fmt.Sprintf("no warning has the code %q%s", one.code, suggest.Hint(string(one.code), names)),
				Fix:     "a warning's code is in brackets at the end of its first line",
			})
		}
	}
	return problems.Err()
}

// Accept reports whether a warning is accepted. A pattern that matches a source also
// covers its sub-assets.
func (l Allowances) Accept(warning problem.Problem) bool {
	assetPath, inAssets := strings.CutPrefix(warning.Path, AssetsName+"/")
	source := assetPath
	if end := strings.LastIndex(assetPath, asset.PartSeparator); end >= 0 {
		source = assetPath[:end]
	}
	return slices.ContainsFunc(l, func(one allowance) bool {
		return one.code == warning.Code && (len(one.files) == 0 || inAssets && (one.files.Match(assetPath) || one.files.Match(source)))
	})
}
