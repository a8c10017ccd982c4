package codes_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
)

func TestTableHasEachCodeOnce(t *testing.T) {
	page, err := os.ReadFile("../../../docs/warnings.md")
	if err != nil {
		t.Fatal(err)
	}
	var listed []problem.Code
	for _, row := range regexp.MustCompile("(?m)^\\| `([a-z0-9-]+)` \\|").FindAllSubmatch(page, -1) {
		listed = append(listed, problem.Code(row[1]))
	}
	defined := codes.All()
	slices.Sort(listed)
	slices.Sort(defined)
	if !slices.Equal(listed, defined) || len(slices.Compact(defined)) != len(listed) {
		t.Errorf("docs/warnings.md lists\n%s\nand the codes are\n%s", listed, codes.All())
	}
}

// A warning is made by a call of warn or warnings.Add, or is a literal that goes
// into a list, or comes of a function, with "warning" in its name.
func TestEveryWarningHasACode(t *testing.T) {
	files := token.NewFileSet()
	checked := 0
	check := func(code ast.Expr, at ast.Node) {
		checked++
		// A code that is not written out is passed on, or read from the cache.
		if _, typed := code.(*ast.BasicLit); typed || code == nil {
			t.Errorf("%s: this warning has no code from package codes", files.Position(at.Pos()))
		}
	}
	err := filepath.WalkDir("..", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
		if err == nil {
			findWarnings(file, check)
		}
		return err
	})
	if err != nil || checked < len(codes.All()) {
		t.Errorf("found only %d warnings: %v", checked, err)
	}
}

func findWarnings(file *ast.File, found func(code ast.Expr, at ast.Node)) {
	isForWarnings := func(name ast.Expr) bool { return strings.Contains(strings.ToLower(types.ExprString(name)), "warning") }
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if called := types.ExprString(node.Fun); strings.HasSuffix(called, ".warn") || strings.HasSuffix(called, "arnings.Add") {
				found(node.Args[0], node)
			}
		case *ast.AssignStmt:
			if isForWarnings(node.Lhs[0]) {
				findProblems(node, found)
			}
		case *ast.KeyValueExpr:
			if isForWarnings(node.Key) {
				findProblems(node, found)
			}
		case *ast.FuncDecl:
			if isForWarnings(node.Name) {
				findProblems(node, found)
			}
		}
		return true
	})
}

// findProblems calls found with each literal that has a Message.
func findProblems(within ast.Node, found func(code ast.Expr, at ast.Node)) {
	for node := range ast.Preorder(within) {
		literal, isLiteral := node.(*ast.CompositeLit)
		if !isLiteral {
			continue
		}
		fields := map[string]ast.Expr{}
		for _, element := range literal.Elts {
			if field, keyed := element.(*ast.KeyValueExpr); keyed {
				fields[types.ExprString(field.Key)] = field.Value
			}
		}
		if fields["Message"] != nil {
			found(fields["Code"], literal)
		}
	}
}
