package inputs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Recorder is the handle through which one import reads. It notes what was read
// and what was not found.
type Recorder struct {
	reader  *Reader
	source  *source.Source
	reserve func(size int64) error

	mutex  sync.Mutex
	inputs map[importer.Input]asset.Hash
	err    error
}

// Record starts an import of a source. Reserve is called with the size of each
// scanned file before that is read.
func (r *Reader) Record(s *source.Source, reserve func(size int64) error) *Recorder {
	return &Recorder{reader: r, source: s, reserve: reserve}
}

// Read serves as importer.Source.Inputs.
func (r *Recorder) Read(input importer.Input) ([]byte, error) {
	data, hash, err := r.read(input)
	absent := errors.Is(err, fs.ErrNotExist)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if err != nil && !absent {
		return nil, r.fail(input, err)
	}
	if before, seen := r.inputs[input]; seen && before != hash {
		return nil, r.fail(input, scan.ErrChanged)
	}
	if r.inputs == nil {
		r.inputs = map[importer.Input]asset.Hash{}
	}
	r.inputs[input] = hash
	if absent {
		return nil, fs.ErrNotExist // With no path, which could reach a cached warning.
	}
	return data, nil
}

// Gatherer returns what serves as importer.Source.Gather.
func (r *Recorder) Gatherer() func(names []string) {
	tree := r.reader.Tree()
	if !tree.FollowsPointers() {
		return nil
	}
	return func(names []string) {
		var places []scan.Place
		for _, name := range names {
			if found := r.source.Locate(name); found.File != nil {
				places = append(places, scan.Place{Folder: found.Folder.Folder, File: found.File})
			}
		}
		_ = tree.Fetch(places) // The reads that follow meet the same failure.
	}
}

func (r *Recorder) read(input importer.Input) ([]byte, asset.Hash, error) {
	found := r.reader.scanned(r.source, input)
	if found.File == nil {
		return r.reader.readOther(r.source, input)
	}
	if err := r.reserve(found.File.Size); err != nil {
		return nil, asset.Hash{}, err
	}
	return r.reader.readScanned(r.source, input, found)
}

func (r *Recorder) fail(input importer.Input, err error) error {
	err = project.Cause(err)
	if r.err == nil {
		r.err = r.blame(input, err)
	}
	return err
}

// blame places a failure in the file that could not be read, and not in the source.
func (r *Recorder) blame(input importer.Input, err error) error {
	// To name a file outside the project is the source's own fault.
	if !input.IsFile() || errors.Is(err, scan.ErrChanged) || errors.Is(err, errOutside) {
		return fmt.Errorf("%q %w", input.Name, err)
	}
	name := r.source.Join(input.Name)
	if found := r.source.Locate(input.Name); found.File != nil {
		name = found.Path()
	}
	fault := problem.From("", err)[0]
	fault.Path = project.Display(name)
	fault.Fix = strings.TrimSpace("read by " + project.Display(r.source.Path()) + "\n" + fault.Fix)
	return fault
}

// Err returns the first failure other than absence. The job must fail with it
// even if the importer went on, since no key could describe that result.
func (r *Recorder) Err() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.err
}

// List returns the inputs in an order that does not depend on that of reading.
func (r *Recorder) List() []cache.Input {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var list []cache.Input
	for input, hash := range r.inputs {
		list = append(list, cache.Input{Input: input, Hash: hash})
	}
	slices.SortFunc(list, func(a, b cache.Input) int { return cmp.Or(cmp.Compare(a.Space, b.Space), cmp.Compare(a.Name, b.Name)) })
	return list
}
