package modelbuild

import (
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
	places map[string][]string
}

// Add notes that a cause applies at a place, such as `mesh "Roof"`, which may
// be empty.
func (w *Warnings) Add(cause, place string) {
	w.lock.Lock()
	defer w.lock.Unlock()
	if w.places == nil {
		w.places = map[string][]string{}
	}
	w.places[cause] = append(w.places[cause], place)
}

// List returns one problem for each cause, whatever order they were added in.
func (w *Warnings) List() problem.List {
	const shown = 3
	w.lock.Lock()
	defer w.lock.Unlock()
	var list problem.List
	for _, cause := range slices.Sorted(maps.Keys(w.places)) {
		places := slices.Compact(slices.Sorted(slices.Values(w.places[cause])))
		where := strings.Join(places[:min(len(places), shown)], ", ")
		if len(places) > shown {
			where += fmt.Sprintf(" and %d more", len(places)-shown)
		}
		if where != "" {
			cause += " (" + where + ")"
		}
		list = append(list, problem.Problem{Message: cause})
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
