package memory

import (
	"iter"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/statefile"
)

// The file in .cook/, and the version of its records.
const (
	stateName    = "identity"
	stateVersion = "2"
)

// State has the memory of each folder, by its exact path. Its methods may be
// called from many goroutines.
type State struct {
	file *statefile.File
}

// Load reads a project's state. One that is missing or damaged is empty.
func Load(p *project.Project) State {
	return State{statefile.Load(p.StatePath(stateName), stateVersion)}
}

// Get returns the memory of a folder, which is empty if there is none.
func (s State) Get(folderPath string) Encoded { return Encoded(s.file.Get(folderPath)) }

// All yields the path and memory of every folder, in no order.
func (s State) All() iter.Seq2[string, Encoded] {
	return func(yield func(string, Encoded) bool) {
		for folderPath, record := range s.file.All() {
			if !yield(folderPath, Encoded(record)) {
				return
			}
		}
	}
}

// IsEmpty reports whether no folder is remembered, as in a fresh clone.
func (s State) IsEmpty() bool {
	for range s.file.All() {
		return false
	}
	return true
}

// Set replaces the memory of a folder.
func (s State) Set(folderPath string, encoded Encoded) { s.file.Set(folderPath, []byte(encoded)) }

// Forget drops the memory of a folder.
func (s State) Forget(folderPath string) { s.file.Set(folderPath, nil) }

// Save writes what Set and Forget have changed.
func (s State) Save(d disk.Disk) error { return s.file.Save(d) }
