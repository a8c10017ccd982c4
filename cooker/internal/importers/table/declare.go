package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/suggest"
)

// listType is declared as a type is, and makes a Text column a list.
const listType = "list"

// declare applies the columns and keys settings. A patch may leave out the
// columns that are inBase.
func (c *cook) declare(inBase map[string]int) {
	byName := map[string]*column{}
	for _, next := range c.columns {
		byName[next.Name] = next
	}
	find := func(name string) *column {
		named := byName[columnName(name)]
		_, leftOut := inBase[columnName(name)]
		if named == nil && !leftOut && len(c.warnings) < maxProblems {
			message := fmt.Sprintf("a type is declared for %q, and no column has that name%s", name, suggest.Among(name, c.names))
			c.warnings = append(c.warnings, problem.Problem{Code: codes.UnknownColumn, Line: int(c.header.line), Message: message})
		}
		return named
	}
	for _, setting := range c.source.Settings.Under("columns") {
		named := find(setting.Name)
		if named == nil {
			continue
		}
		named.declared, named.List = true, setting.Text == listType
		if !named.List {
			named.Type = table.Type(slices.Index(table.TypeNames(), setting.Text))
		}
	}
	for _, setting := range c.source.Settings.Under("keys") {
		named := find(setting.Name)
		switch {
		case named == nil:
		case named.declared && !named.List || strings.TrimSpace(setting.Text) == "":
			c.fail(c.header.problem(named.field, fmt.Sprintf("keys is set for %q, which needs a list column and a table's path", named.Name),
				fmt.Sprintf(`write columns.%q = "list" and keys.%[1]q = "units.csv"`, named.Name)))
		default:
			named.declared, named.List = true, true
			named.keyTable = strings.TrimSpace(setting.Text)
		}
	}
}

func (c *cook) checkKeyColumn() {
	key := c.columns[0]
	declared := key.Type.String()
	if key.List {
		declared = listType
	}
	if key.Type > table.Integer || key.List {
		c.fail(c.header.problem(key.field, fmt.Sprintf("%q holds the keys, so it must be text or integer, not %s", key.Name, declared), "put a column of names before it"))
	}
}

// addColumn makes a patch add a column that its base lacks. Unless the column is
// declared, its name may be a slip for one of the base's, and would then leave
// the mod doing nothing.
func (c *cook) addColumn(added *column, baseNames []string) {
	added.New = true
	if added.declared || len(c.problems) >= maxProblems {
		return
	}
	fix := added.declareFix("to add a column, declare its type", table.Integer)
	for _, name := range slices.Concat(baseNames, []string{removeColumn}) {
		if isSlip(added.Name, name) && !slices.Contains(c.names, name) {
			c.fail(c.header.problem(added.field, fmt.Sprintf("the base's table has no column %q%s", added.Name, suggest.Offer(name)), fix))
			return
		}
	}
	if len(c.warnings) < maxProblems {
		warning := c.header.problem(added.field, fmt.Sprintf("the base's table has no column %q, so the mod adds it", added.Name), fix)
		warning.Code = codes.NewColumn
		c.warnings = append(c.warnings, warning)
	}
}

// isSlip reports whether two names differ by one letter, or by two that have changed
// places. It is stricter than a suggestion, so that "stone" may stand beside "stores".
func isSlip(typed, name string) bool {
	const longest = 64
	if len(typed) > longest || len(name) > len(typed)+2 || len(typed) > len(name)+2 {
		return false
	}
	letters := func(text string) []rune { return slices.Sorted(slices.Values([]rune(text))) }
	distance := levenshtein.ComputeDistance(typed, name)
	return distance <= 1 || distance == 2 && slices.Equal(letters(typed), letters(name))
}
