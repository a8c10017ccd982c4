// Package table cooks a spreadsheet, saved as CSV or TSV, to a typed table.
// In a mod, a table that overrides another cooks to a patch of it.
package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
)

// maxSize is the largest source, in bytes.
const maxSize = 1 << 30

// maxProblems keeps a column of a million bad cells to a short report.
const maxProblems = 20

// orShipRaw ends the fix of a fault that a CSV which a game reads by itself may well have.
const orShipRaw = "\nif the game reads this file itself, add it to raw in cook.toml"

// Importer cooks .csv and .tsv files.
type Importer struct{}

// Spec implements importer.Importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{
		Name: "table", Kind: asset.Table, Extensions: []string{".csv", ".tsv"}, Version: table.Layout.Version, Text: true,
		MaxSize: maxSize,
		Settings: settings.Schema{
			{Name: "columns.*", Type: settings.String, Choices: append(table.TypeNames(), listType), Doc: "a column's type, where inference would choose another"},
			{Name: "keys.*", Type: settings.String, Doc: "the table whose keys a list column holds, by its path from assets/ or its uuid"},
			{Name: RawSetting, Type: settings.Bool, Doc: "ship the file as it is"},
		},
	}
}

// Probe implements importer.Importer. Which cells are references is known
// only once all are typed, so it does all but the encoding.
func (Importer) Probe(ctx context.Context, source *importer.Source) (importer.Job, error) {
	s, err := readSheet(source.Data)
	if err != nil {
		return importer.Job{}, err
	}
	c := &cook{sheet: s, source: source, slots: map[string]int{}}
	base, err := readBase(source)
	switch {
	case err != nil:
	case base != nil:
		err = c.patch(base)
	default:
		err = c.whole()
	}
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return importer.Job{}, err
	}
	return importer.Job{Refs: c.refs, Memory: 10 * int64(len(source.Data)), Cook: func(context.Context) (importer.Result, error) {
		data, err := c.builder.Encode()
		if duplicate, ok := errors.AsType[table.DuplicateKey](err); ok {
			err = c.duplicate(&c.rows[duplicate.First], &c.rows[duplicate.Second])
		}
		return importer.Result{Data: data, Patch: base != nil, Warnings: c.warnings}, err
	}}, nil
}

func readBase(source *importer.Source) (*table.Linked, error) {
	data, refs, err := source.Base()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	view, err := table.Open(data)
	if err == nil {
		err = view.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("the asset that it overrides cannot be patched: %w", err)
	}
	return &table.Linked{Table: view, Refs: refs}, nil
}

// cook turns one sheet into a table or a patch.
type cook struct {
	*sheet
	source             *importer.Source
	builder            *table.Builder
	refs               []importer.Ref
	slots              map[string]int
	problems, warnings problem.List
}

// fail notes an error, if there is one, and reports whether there was.
func (c *cook) fail(err error) bool {
	if err != nil && len(c.problems) < maxProblems {
		c.problems = append(c.problems, problem.From("", err)...)
	}
	return err != nil
}

func (c *cook) whole() error {
	if at := c.position(removeColumn); at >= 0 {
		return c.header.problem(c.columns[at].field, removeColumn+" drops rows of a base table, and this file overrides none", "in a mod, give the file the path of the base's table")
	}
	c.declare(nil)
	c.checkKeyColumn()
	if err := c.settleColumns(); err != nil {
		return err
	}
	if err := cmp.Or(c.checkTotals(), c.start(len(c.rows))); err != nil {
		return err
	}
	if !c.fill() {
		cells := make([]table.Cell, len(c.columns))
		for i := 0; i < len(c.rows) && len(c.problems) < maxProblems; i++ {
			c.readRow(&c.rows[i], cells)
		}
	}
	return c.problems.Err()
}

// fill sets every cell, and reports whether all could be read. Text and
// references are numbered as they come, so their columns are filled together.
func (c *cook) fill() bool {
	groups, textSize := [][]int{nil}, 0
	for position, next := range c.columns {
		if next.Type == table.Text || next.Type == table.Asset {
			groups[0], textSize = append(groups[0], position), textSize+next.survey.size
		} else {
			groups = append(groups, []int{position})
		}
	}
	c.builder.Grow(textSize)
	var failed atomic.Bool
	c.source.Pool.For(len(groups), func(group int) {
		for i := range c.rows {
			for _, position := range groups[group] {
				cell, err := c.read(c.columns[position], &c.rows[i])
				if err != nil {
					failed.Store(true)
					return
				}
				c.set(i, position, cell, asset.ID{})
			}
		}
	})
	return !failed.Load() && c.columns[0].survey.filled == len(c.rows)
}

func (c *cook) position(name string) int {
	return slices.IndexFunc(c.columns, func(candidate *column) bool { return candidate.Name == name })
}

func (c *cook) settleColumns() error {
	c.source.Pool.For(len(c.columns), func(i int) { c.surveyColumn(c.columns[i]) })
	mark := c.fileMark()
	for _, next := range c.columns {
		c.fail(c.settle(next, mark))
	}
	return c.problems.Err()
}

func (c *cook) start(rows int) error {
	headings := make([]table.Heading, len(c.columns))
	for i := range headings {
		headings[i] = c.columns[i].Heading
	}
	builder, err := table.NewBuilder(headings, rows)
	if err != nil {
		return err
	}
	c.builder = builder
	for position, next := range c.columns {
		if next.keyTable != "" {
			builder.SetKeyTable(position, c.addRef(next.keyTable, asset.Table, &c.header, next))
		}
	}
	return nil
}

// readRow fills cells, and reports whether all could be read.
func (c *cook) readRow(r *row, cells []table.Cell) bool {
	failed := false
	for i, next := range c.columns {
		var err error
		cells[i], err = c.read(next, r)
		failed = c.fail(err) || failed
	}
	if key := c.columns[0]; !cells[0].Filled {
		failed = c.fail(r.problem(key.field, fmt.Sprintf("the row has no key in %q", key.Name), "fill it in, or delete the row"+orShipRaw))
	}
	return !failed
}

// set writes a cell of c.rows[row], and gives each distinct reference a slot.
func (c *cook) set(row, position int, cell table.Cell, former asset.ID) {
	if cell.Type != table.Asset || !cell.Filled {
		c.builder.Set(row, position, cell)
		return
	}
	slot, known := c.slots[cell.Text]
	if !known {
		slot = c.addRef(cell.Text, 0, &c.rows[row], c.columns[position])
		c.slots[cell.Text] = slot
	}
	c.builder.SetSlot(row, position, slot, former)
}

// addRef gives a slot to a path or a uuid, which stands in a row and a column.
func (c *cook) addRef(name string, kind asset.Kind, r *row, in *column) (slot int) {
	id, err := asset.ParseID(name)
	ref := importer.Ref{ID: id, Kind: kind, Line: int(r.line), Column: in.field + 1}
	if err != nil || id.IsZero() {
		ref.Path = "/" + strings.TrimLeft(name, `/\`)
	}
	c.refs = append(c.refs, ref)
	return len(c.refs) - 1
}

func (c *cook) duplicate(first, second *row) error {
	return c.columns[0].problem(second, fmt.Sprintf("is also the key of row %d", first.number), "give each row a key of its own in the first column"+orShipRaw)
}
