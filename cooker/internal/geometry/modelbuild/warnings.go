package modelbuild

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/problem"
)

// Warnings groups what was dropped or approximated by its cause. Its zero
// value is empty, and it may be used from many goroutines.
type Warnings struct {
	lock   sync.Mutex
	places map[cause][]string
}

type cause struct {
	code    problem.Code
	message string
}

// Add notes that a cause applies at a place, such as `mesh "Roof"`, which may
// be empty.
func (w *Warnings) Add(code problem.Code, message, place string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.places == nil {
		w.places = map[cause][]string{}
	}
	why := cause{code, message}
	w.places[why] = append(w.places[why], place)
}

// List returns one problem for each cause, whatever order they were added in.
func (w *Warnings) List() problem.List {
	const shown = 3
	w.lock.Lock()
	defer w.lock.Unlock()
	var list problem.List
	byMessage := func(a, b cause) int { return cmp.Or(cmp.Compare(a.message, b.message), cmp.Compare(a.code, b.code)) }
	for _, why := range slices.SortedFunc(maps.Keys(w.places), byMessage) {
		places := slices.Compact(slices.Sorted(slices.Values(w.places[why])))
		where := strings.Join(places[:min(len(places), shown)], ", ")
		if len(places) > shown {
			where += fmt.Sprintf(" and %d more", len(places)-shown)
		}
		if where != "" {
			why.message += " (" + where + ")"
		}
		list = append(list, problem.Problem{Code: why.code, Message: why.message})
	}
	return list
}

// Place describes a part of a model for a message: by its name if it has one,
// and otherwise by its index.
func Place(kind, name string, index int) string {
	if name == "" {
		return kind + " " + strconv.Itoa(index)
	}
	return fmt.Sprintf("%s %.80q", kind, name)
}
