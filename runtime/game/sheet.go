package game

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/runtime/sim"
)

// sheet reads a table's figures, and collects what is wrong with them.
type sheet struct {
	table.Linked
	path   string
	row    int
	faults []error
	// sought are the columns that have been looked for.
	sought []string
	// listed counts the items that have been read from lists.
	listed int
}

// maxListed bounds the work that a mod's lists can ask for.
const maxListed = 1 << 18

// maxFaults is how many faults of one table are listed.
const maxFaults = 20

func (s *sheet) fail(column, format string, args ...any) {
	if len(s.faults) < maxFaults {
		s.faults = append(s.faults, fmt.Errorf("%s: row %q, column %q: %s", s.path, s.Key(s.row), column, fmt.Sprintf(format, args...)))
	}
}

func (s *sheet) err() error { return errors.Join(append(s.misspellings(), s.faults...)...) }

func (s *sheet) cell(column string) table.Cell {
	if !slices.Contains(s.sought, column) {
		s.sought = append(s.sought, column)
	}
	if found, exists := s.Column(column); exists {
		return s.Cell(&found, s.row)
	}
	return table.Cell{}
}

// measure says how a column's numbers become the simulation's integers.
type measure struct {
	// A cell is multiplied by times and divided by over.
	times, over int64
	// most is the largest that a cell may be.
	most int64
}

var (
	amount  = measure{1, 1, sim.MaxAmount}
	supply  = measure{1, 1, 1000}
	sight   = measure{1, 1, sim.MaxSight}
	size    = measure{1, 1, sim.MaxSize}
	reach   = measure{int64(sim.Metre), 1, sim.MaxSight}
	radius  = measure{int64(sim.Metre), 1, int64(sim.MaxRadius / sim.Metre)}
	speed   = measure{int64(sim.Metre), int64(sim.Second), int64(sim.MaxSpeed) * int64(sim.Second) / int64(sim.Metre)}
	seconds = measure{int64(sim.Second), 1, int64(sim.MaxTime / sim.Second)}
)

// number reads a cell that is zero if it is empty or its column is absent.
func (s *sheet) number(column string, m measure) int32 {
	cell := s.cell(column)
	if !cell.Filled {
		return 0
	}
	if cell.Type != table.Integer && cell.Type != table.Decimal {
		s.fail(column, "%q must be a number, as must every other cell of the column", cell)
		return 0
	}
	scaled := cell.Number.Scaled(m.times)
	if cell.Number.Units < 0 || scaled > m.most*m.times {
		s.fail(column, "%s must be from 0 to %d", cell, m.most)
		return 0
	}
	if m.times == 1 && cell.Number.Reduced().Places > 0 {
		s.fail(column, "%s must be a whole number", cell)
	}
	return int32((scaled + m.over/2) / m.over)
}

// required reads a cell that must be there. What is above zero stays so, however it rounds.
func (s *sheet) required(column string, m measure) int32 {
	cell, value := s.cell(column), s.number(column, m)
	if !cell.Filled {
		s.fail(column, "it needs a number")
	}
	if cell.Number.Units > 0 {
		return max(value, 1)
	}
	return value
}

// positive is required for a figure that makes no sense as zero.
func (s *sheet) positive(column string, m measure) int32 {
	faults := len(s.faults)
	value := s.required(column, m)
	if value == 0 && len(s.faults) == faults {
		s.fail(column, "it needs a number above 0")
	}
	return value
}

// duration reads a required time. Nothing takes less than a tick.
func (s *sheet) duration(column string) sim.Ticks {
	return sim.Ticks(max(s.required(column, seconds), 1))
}

func (s *sheet) text(column string) string { return strings.Clone(s.cell(column).String()) }

// words reads a list, whether or not its column is declared as one.
func (s *sheet) words(column string) []string {
	var words []string
	for word := range table.Items(s.text(column)) {
		s.listed++
		if s.listed > maxListed {
			s.fail(column, "the table's lists are too long")
			return nil
		}
		words = append(words, word)
	}
	return words
}

// choices reads a list of names, and returns the place of each among known.
func (s *sheet) choices(column string, known []string) []int {
	var places []int
	for _, word := range s.words(column) {
		if at := slices.Index(known, word); at >= 0 {
			places = append(places, at)
		} else if len(s.faults) < maxFaults {
			s.fail(column, "there is no %q%s", word, suggest.Among(word, known))
		}
	}
	return places
}

func (s *sheet) keys() []string {
	keys := make([]string, s.Rows())
	for row := range keys {
		keys[row] = strings.Clone(s.Key(row))
	}
	return keys
}

func (s *sheet) model() asset.Ref {
	cell := s.cell("model")
	if cell.Filled && cell.Type != table.Asset {
		s.fail("model", `the column must hold references; set columns.model = "asset" for the table in assets.toml`)
	}
	return cell.Ref
}
