package sim_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/galley/galley/"

// allowedImports have no clock, file or random source, and hand out no float or map.
var allowedImports = []string{
	"bytes", "cmp", "context", "encoding/binary", "errors", "fmt", "hash/crc32", "math/bits", "slices", "strings",
	module + "formats/asset", module + "formats/grid",
	module + "runtime/sim", module + "runtime/sim/ai", module + "runtime/sim/internal/codec",
}

func TestSimulationIsPure(t *testing.T) {
	for _, folder := range []string{".", "ai", "match", "internal/codec", "../../formats/grid"} {
		names, err := filepath.Glob(filepath.Join(folder, "*.go"))
		if err != nil || len(names) == 0 {
			t.Fatalf("no sources in %s: %v", folder, err)
		}
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			files := token.NewFileSet()
			file, err := parser.ParseFile(files, name, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			ast.Inspect(file, func(node ast.Node) bool {
				if fault := impurity(node); fault != "" {
					t.Errorf("%s: %s", files.Position(node.Pos()), fault)
				}
				return true
			})
		}
	}
}

func impurity(node ast.Node) string {
	switch node := node.(type) {
	case *ast.ImportSpec:
		if !slices.Contains(allowedImports, strings.Trim(node.Path.Value, `"`)) {
			return "imports " + node.Path.Value
		}
	case *ast.Ident:
		if strings.HasPrefix(node.Name, "float") || strings.HasPrefix(node.Name, "complex") {
			return "uses " + node.Name
		}
	case *ast.BasicLit:
		if node.Kind == token.FLOAT || node.Kind == token.IMAG {
			return "has the literal " + node.Value
		}
	case *ast.MapType:
		return "has a map, whose order is random"
	case *ast.GoStmt:
		// The crowd shares no memory with the world, and is always waited for at the same point.
		if types.ExprString(node.Call) != "c.solveAside()" {
			return "depends on the scheduler"
		}
	case *ast.SelectStmt:
		return "depends on the scheduler"
	}
	return ""
}
