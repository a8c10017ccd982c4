package settings

import (
	"fmt"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/tomltree"
)

var fromTOML = map[tomltree.Type]Type{tomltree.Bool: Bool, tomltree.Int: Int, tomltree.Float: Number, tomltree.String: String}

// Read flattens the values of a TOML table to dotted names. Each that check
// refuses is a problem with its line.
func Read(nodes []*tomltree.Node, check func(Value) error) (Values, problem.List) {
	var values Values
	var problems problem.List
	var visit func(prefix string, nodes []*tomltree.Node)
	visit = func(prefix string, nodes []*tomltree.Node) {
		for _, node := range nodes {
			if node.Type == tomltree.Table {
				visit(prefix+node.Key+".", node.Children)
				continue
			}
			value := Value{Name: prefix + node.Key, Type: fromTOML[node.Type], Text: node.Text}
			err := check(value)
			if err == nil && value.Type == 0 {
				err = fmt.Errorf("setting %q cannot be a list or a date", value.Name)
			}
			if err != nil {
				problems = append(problems, problem.Problem{Line: node.Line(), Message: err.Error()})
			} else {
				values = append(values, value)
			}
		}
	}
	visit("", nodes)
	return Values(nil).With(values...), problems
}
