package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/galley/galley/formats/table"
)

// word is a piece of a list's cell, as it was typed.
type word struct {
	// sign is a + or - before it. In a patch that adds or removes the item, and
	// anywhere else it is part of the item.
	sign, text string
	quoted     bool
}

// phrase is the words between two separators that may be one item, or one each.
type phrase []word

func (p phrase) joined() word {
	whole := p[0]
	if len(p) > 1 {
		whole.text = strings.Join(append([]string{whole.text}, itemsOf(p[1:])...), " ")
	}
	return whole
}

func itemsOf(words []word) []string {
	items := make([]string, len(words))
	for i, next := range words {
		items[i] = next.sign + next.text
	}
	return items
}

func isSeparator(r rune) bool { return strings.ContainsRune(table.ItemSeparators, r) }

func endsWord(r rune) bool { return unicode.IsSpace(r) || isSeparator(r) }

// readPhrases cuts a cell up, and reports whether it has more than spaces between items.
func readPhrases(cell string) (phrases []phrase, separated bool, err error) {
	rest := strings.TrimSpace(cell)
	// Scripts write a list as ["a", "b"] or ['a', 'b'].
	if strings.HasPrefix(rest, "[") && strings.HasSuffix(rest, "]") {
		rest = rest[1 : len(rest)-1]
	}
	for continues := false; ; {
		start := strings.TrimLeftFunc(rest, endsWord)
		if strings.ContainsFunc(rest[:len(rest)-len(start)], isSeparator) {
			separated, continues = true, false
		}
		if start == "" {
			return phrases, separated, nil
		}
		var next word
		next, rest, err = cutWord(start)
		if err != nil {
			return nil, false, err
		}
		last := len(phrases) - 1
		if continues && !next.quoted && (next.sign == "" || phrases[last][0].sign == "") {
			phrases[last] = append(phrases[last], next)
		} else {
			phrases = append(phrases, phrase{next})
		}
		continues = !next.quoted
	}
}

// otherQuotes are those of Python and of a spreadsheet's autocorrection.
var otherQuotes = map[rune]string{'\'': "'", '‘': "’", '“': "”"}

func cutWord(text string) (next word, rest string, err error) {
	if text[0] == '+' || text[0] == '-' {
		next.sign, text = text[:1], text[1:]
	}
	first, size := utf8.DecodeRuneInString(text)
	next.text, rest, next.quoted = table.CutQuoted(text)
	if closer := otherQuotes[first]; closer != "" {
		next.text, rest, next.quoted = strings.Cut(text[size:], closer)
	}
	if next.quoted {
		return next, rest, nil
	}
	end := strings.IndexFunc(text, endsWord)
	if end < 0 {
		end = len(text)
	}
	next.text, rest = text[:end], text[end:]
	switch {
	case first == '"' || otherQuotes[first] != "":
		err = errors.New("has a quote that is never closed")
	case next.text == "":
		err = fmt.Errorf("has a %q with no item after it", next.sign)
	case first == '#' && (strings.ContainsAny(next.text, "?!") || next.text == "#N/A"):
		err = errors.New("is a spreadsheet's error; it takes a leading + or - for a formula unless an apostrophe comes first")
	}
	return next, rest, err
}

// listReader tells "fire ball", which is one item, from "soldier archer".
type listReader struct {
	// known has the items in the column of a mod's base.
	known map[string]bool
	// keepsPhrases says that some cell is like "fire ball, heal", so that
	// spaces part no items in this column.
	keepsPhrases bool
}

// isOneItem decides by the base's items, and reports whether it could.
func (l *listReader) isOneItem(p phrase) (one, decided bool) {
	if len(p) == 1 || l.known[p.joined().text] {
		return true, true
	}
	return false, !slices.ContainsFunc(p, func(w word) bool { return !l.known[w.text] })
}

func (s *sheet) surveyList(c *column) {
	for i := range s.rows {
		cell := c.cell(&s.rows[i])
		c.survey.size += len(cell)
		if c.lists.keepsPhrases || !strings.ContainsFunc(cell, isSeparator) {
			continue
		}
		phrases, separated, _ := readPhrases(cell) // A bad cell is reported when it is read.
		c.lists.keepsPhrases = separated && slices.ContainsFunc(phrases, func(p phrase) bool {
			_, decided := c.lists.isOneItem(p)
			return !decided
		})
	}
}

// readItems returns a word for each item of a list's cell.
func (c *column) readItems(r *row) (words []word, err error) {
	phrases, _, err := readPhrases(c.cell(r))
	if err != nil {
		return nil, c.problem(r, err.Error(), "write a list as a b c or as a, b, c, and put an item that holds such marks in double quotes")
	}
	for _, next := range phrases {
		one, decided := c.lists.isOneItem(next)
		if one || !decided && c.lists.keepsPhrases {
			next = phrase{next.joined()}
		}
		words = append(words, next...)
	}
	return slices.DeleteFunc(words, func(w word) bool { return w.text == "" }), nil
}

func listCell(items []string) table.Cell {
	return table.Cell{Filled: len(items) > 0, Type: table.Text, Text: table.JoinItems(items)}
}
