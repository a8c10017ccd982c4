package galley

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

// A type of an internal package in a public signature would make all of its
// fields and methods a promise, and the docs would not show them.
func TestPublicPackagesShowNoInternalType(t *testing.T) {
	for _, folder := range public {
		names, err := filepath.Glob(filepath.Join(folder, "*.go"))
		if err != nil || len(names) == 0 {
			t.Fatalf("%s has no files: %v", folder, err)
		}
		for _, name := range names {
			if strings.HasSuffix(name, "_test.go") {
				continue
			}
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			for _, shown := range internalTypes(file) {
				t.Errorf("%s shows %s", name, shown)
			}
		}
	}
}

// internalTypes lists those that the exported declarations of a file name.
func internalTypes(file *ast.File) (shown []string) {
	internal := map[string]bool{}
	for _, imported := range file.Imports {
		if name := strings.Trim(imported.Path.Value, `"`); strings.Contains(name, "/internal/") {
			internal[path.Base(name)] = true
		}
	}
	var visit func(ast.Node) bool
	visit = func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv == nil || ast.IsExported(strings.TrimPrefix(types.ExprString(node.Recv.List[0].Type), "*")) {
				ast.Inspect(node.Type, visit)
			}
			return false
		case *ast.ValueSpec:
			return node.Type != nil
		case *ast.TypeSpec:
			// A type that is defined by another takes none of its methods.
			_, byAnother := node.Type.(*ast.SelectorExpr)
			return !byAnother || node.Assign.IsValid()
		case *ast.SelectorExpr:
			if internal[types.ExprString(node.X)] {
				shown = append(shown, types.ExprString(node))
			}
		}
		return true
	}
	if ast.FileExports(file) {
		ast.Inspect(file, visit)
	}
	return shown
}
