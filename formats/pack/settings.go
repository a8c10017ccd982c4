package pack

import (
	"errors"
	"slices"

	"github.com/galley/galley/formats/blob"
)

// settingsTable has the Settings of the entries that have any. Most of a game's
// assets have none or share a folder's, so each distinct text is kept once. No
// look-up reads it, and it lies past all that one does read.
type settingsTable struct {
	// entries is sorted, and choices has the number in texts for each.
	entries, choices []uint32
	texts            []blob.Text
	text             blob.Texts
}

// settingsWriter fills a table in the order of the entries.
type settingsWriter struct {
	settingsTable
	numbers map[string]uint32
}

func (w *settingsWriter) add(entry int, settings string) {
	if settings == "" {
		return
	}
	number, known := w.numbers[settings]
	if !known {
		number = uint32(len(w.texts))
		w.numbers[settings] = number
		w.texts = append(w.texts, w.text.Add(settings))
	}
	w.entries = append(w.entries, uint32(entry))
	w.choices = append(w.choices, number)
}

// of returns an entry's settings, as a view of the index.
func (t *settingsTable) of(entry int) string {
	i, found := slices.BinarySearch(t.entries, uint32(entry))
	if !found || i >= len(t.choices) || uint64(t.choices[i]) >= uint64(len(t.texts)) {
		return ""
	}
	return t.texts[t.choices[i]].In(t.text)
}

func (t *settingsTable) validate() error {
	if len(t.entries) != len(t.choices) || !slices.IsSorted(t.entries) ||
		slices.ContainsFunc(t.choices, func(choice uint32) bool { return uint64(choice) >= uint64(len(t.texts)) }) ||
		slices.ContainsFunc(t.texts, func(text blob.Text) bool { return !text.Within(t.text) }) {
		return errors.New("the index's settings do not fit together")
	}
	return nil
}
