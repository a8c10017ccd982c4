package table

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A list is stored as text, so a program that knows nothing of lists reads it
// as it would any text, and a patch that overwrites it as text still applies.

// Items returns the items of a cell of a list column. It splits the text of
// any other column in the same way.
func (c *Column) Items(row int) iter.Seq[string] { return Items(c.Text(row)) }

// Items splits a list's text at spaces, commas and semicolons. An item in double
// quotes may hold those, and a doubled quote. Any text is a list.
func Items(text string) iter.Seq[string] {
	const separators = " ,;"
	return func(yield func(string) bool) {
		for rest := text; rest != ""; {
			rest = strings.TrimLeft(rest, separators)
			item, after, quoted := CutQuoted(rest)
			if !quoted {
				end := strings.IndexAny(rest, separators)
				if end < 0 {
					end = len(rest)
				}
				item, after = rest[:end], rest[end:]
			}
			if item != "" && !yield(item) {
				return
			}
			rest = after
		}
	}
}

// CutQuoted returns the item in double quotes that text starts with, and what
// follows it. It reports false if there is none, or its quote is never closed.
func CutQuoted(text string) (item, rest string, found bool) {
	if !strings.HasPrefix(text, `"`) {
		return "", text, false
	}
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if !strings.HasPrefix(text[i+1:], `"`) {
			return strings.ReplaceAll(text[1:i], `""`, `"`), text[i+1:], true
		}
		i++
	}
	return "", text, false
}

// JoinItems returns a list's text: its items with a space between them.
func JoinItems(items []string) string {
	var text strings.Builder
	for i, item := range items {
		if i > 0 {
			text.WriteByte(' ')
		}
		if needsQuotes(item) {
			item = `"` + strings.ReplaceAll(item, `"`, `""`) + `"`
		}
		text.WriteString(item)
	}
	return text.String()
}

// ItemSeparators are what people type between items, apart from spaces.
const ItemSeparators = ",;|\n\t、，；•"

// needsQuotes covers what means something in a spreadsheet's cell too, so that
// a list's text cooks back to the same items.
func needsQuotes(item string) bool {
	unsigned := strings.TrimLeft(item, "+-")
	return unsigned == "" || strings.IndexAny(unsigned, "'‘“[#") == 0 ||
		strings.ContainsAny(item, ItemSeparators+`"`) || strings.ContainsFunc(item, unicode.IsSpace)
}

// occurrence tells the repeats of an item apart, so that each is added and
// removed by itself.
type occurrence struct {
	item   string
	repeat int
}

type itemList struct {
	order []occurrence
	has   map[occurrence]bool
}

func parseList(text string) itemList {
	list := itemList{has: map[occurrence]bool{}}
	seen := map[string]int{}
	for item := range Items(text) {
		next := occurrence{item, seen[item]}
		seen[item]++
		list.order = append(list.order, next)
		list.has[next] = true
	}
	return list
}

func (l itemList) without(other itemList) (items []string) {
	for _, next := range l.order {
		if !other.has[next] {
			items = append(items, next.item)
		}
	}
	return items
}

// CompareLists returns the items that a list has gained and lost.
func CompareLists(before, after string) (added, removed []string) {
	old, now := parseList(before), parseList(after)
	return now.without(old), old.without(now)
}

// combine does to a list what a mod did to its base's, which it made into wanted.
//
// What other mods have added and removed stays so. A new item goes before the one
// that follows it in wanted, or else last, and the base's items change places
// only if the mod moved them. With no other mod, the result is thus wanted itself.
func combine(currentText, baseText, wantedText string) string {
	current, base, wanted := parseList(currentText), parseList(baseText), parseList(wantedText)
	isKept := func(o occurrence) bool { return current.has[o] && base.has[o] && wanted.has[o] }
	var kept []occurrence
	var added []string
	addedBefore := map[occurrence][]string{}
	for _, next := range wanted.order {
		if isKept(next) {
			kept = append(kept, next)
			addedBefore[next] = added
			added = nil
		} else if !base.has[next] && !current.has[next] {
			added = append(added, next.item)
		}
	}
	moved := !slices.Equal(kept, slices.DeleteFunc(base.order, func(o occurrence) bool { return !isKept(o) }))
	var items []string
	for _, next := range current.order {
		if base.has[next] && !wanted.has[next] {
			continue
		}
		if moved && isKept(next) {
			next, kept = kept[0], kept[1:]
		}
		items = append(append(items, addedBefore[next]...), next.item)
	}
	return JoinItems(append(items, added...))
}
