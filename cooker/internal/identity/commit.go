package identity

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// concurrentWrites is how many sidecars wait for the disk at once, so that a
// file system can flush them together.
const concurrentWrites = 32

// outcome is what a plan makes of one folder.
type outcome struct {
	*folder
	scanned *scan.Folder
	records []*record
	// changed says that its sidecar must be written, and now is the one that
	// it has once the edits are made.
	changed bool
	now     stored
}

// outcomes leaves out the folders that are held.
func (s *survey) outcomes(p *plan) []*outcome {
	scanned := map[*listing]*scan.Folder{}
	for i, l := range s.listings {
		scanned[l] = s.tree.Folders[i]
	}
	var outcomes []*outcome
	byFolder := map[*folder]*outcome{nil: {}}
	for _, f := range p.folders {
		o := &outcome{folder: f, scanned: scanned[f.listing], now: stored{f.digest, cmp.Or(f.commented, f.lostText)}}
		o.changed = f.sidecar != nil && (!f.ignored && f.sidecar.Folder != f.path || p.retires(f.path)) || f.sidecar == nil && len(f.defaults) > 0
		if byFolder[f] = o; !f.held {
			outcomes = append(outcomes, o)
		}
	}
	for _, r := range p.records {
		byFolder[r.home].records = append(byFolder[r.home].records, r)
		if r.home != r.origin || r.read != nil && (r.dead != r.wasDead || !r.Equal(r.read)) {
			byFolder[r.home].changed, byFolder[r.origin].changed = true, true
		}
	}
	return outcomes
}

// prepare takes a plan into the survey, and returns the function that makes it
// durable. That changes the sidecars in an order in which every id is on disk at
// every moment: an id is added where it goes before it is removed where it was.
func (s *survey) prepare(p *plan, outcomes []*outcome) (save func() error, err error) {
	edits, failures := make([][3]func() error, len(outcomes)), make([]error, len(outcomes))
	s.Scan.Pool.For(len(outcomes), func(i int) {
		if o := outcomes[i]; o.changed && !s.Frozen {
			edits[i], failures[i] = s.edits(o, p.retires(o.path))
		}
	})
	if err := gather(failures); err != nil {
		return nil, err
	}
	s.remember(p, outcomes)
	keep := !s.Preview || len(p.changes) == 0
	return func() error {
		for wave := range 3 {
			var writes []func() error
			for _, edit := range edits {
				if edit[wave] != nil {
					writes = append(writes, edit[wave])
				}
			}
			if err := concurrently(writes); err != nil {
				return err
			}
		}
		if !keep {
			return nil
		}
		return s.state.Save(s.Scan.Disk)
	}, nil
}

// edits returns a folder's write in each of three waves: of those that only
// gain ids, of those that gain and lose, and of those that lose.
func (s *survey) edits(o *outcome, retired bool) (waves [3]func() error, err error) {
	final := 2
	if o.gains && len(o.leaving) > 0 {
		waves[1], o.now, err = s.edit(o.scanned, o.now, o.interim())
	} else if o.gains {
		final = 0
	}
	if err == nil {
		waves[final], o.now, err = s.edit(o.scanned, o.now, o.file(retired))
	}
	return waves, err
}

func concurrently(writes []func() error) error {
	failures := make([]error, len(writes))
	work.NewPool(min(concurrentWrites, len(writes))).For(len(writes), func(i int) { failures[i] = writes[i]() })
	return gather(failures)
}

// gather makes one error of several. A file that has changed outweighs the rest.
func gather(failures []error) error {
	var problems problem.List
	for _, err := range failures {
		if errors.Is(err, scan.ErrChanged) {
			return err
		}
		problems = append(problems, problem.From("", err)...)
	}
	return problems.Err()
}

// file returns the folder's sidecar as it will be, or nil for none.
func (o *outcome) file(retired bool) *sidecar.File {
	var file sidecar.File
	lost := map[asset.ID]*sidecar.Entry{}
	if o.sidecar != nil {
		file = *o.sidecar
	} else if old, err := sidecar.Parse([]byte(o.lostText)); o.lostText != "" && err == nil {
		file = *old
		for _, entry := range slices.Concat(pointers(old.Assets), pointers(old.Tombstones)) {
			lost[entry.ID] = entry
		}
	}
	hadEntries := len(file.Assets)+len(file.Tombstones) > 0
	file.Assets, file.Tombstones, file.Defaults = make([]sidecar.Entry, 0, len(o.records)), nil, o.defaults
	if !o.ignored || o.sidecar == nil {
		file.Folder = o.path
	}
	for _, r := range o.records {
		if old := lost[r.ID]; old != nil {
			r.TakeText(old)
		}
		if r.dead {
			file.Tombstones = append(file.Tombstones, r.Entry)
		} else {
			file.Assets = append(file.Assets, r.Entry)
		}
	}
	if retired || hadEntries && file.IsEmpty() {
		return nil
	}
	return &file
}

// interim returns the sidecar with what it gains and, still, what it loses.
func (o *outcome) interim() *sidecar.File {
	file := o.file(false)
	if file == nil {
		return o.sidecar
	}
	names, ids := map[string]bool{}, map[asset.ID]bool{}
	for _, r := range o.records {
		names[r.Name], ids[r.ID] = names[r.Name] || !r.dead, true
	}
	for _, r := range o.leaving {
		switch {
		case ids[r.read.ID]:
		case r.wasDead || names[r.read.Name]:
			file.Tombstones = append(file.Tombstones, *r.read)
		default:
			file.Assets = append(file.Assets, *r.read)
		}
		ids[r.read.ID] = true
	}
	return file
}

func sidecarOnDisk(folder *scan.Folder) string {
	if folder.Sidecar != nil {
		return folder.DiskPathOf(folder.Sidecar)
	}
	return filepath.Join(folder.Dir, project.SidecarName)
}

// readSidecar returns a sidecar's bytes, if it is still as its hash says.
func readSidecar(folder *scan.Folder, expected asset.Hash) ([]byte, error) {
	data, err := os.ReadFile(sidecarOnDisk(folder))
	if err == nil && asset.Sum(data) == expected || errors.Is(err, fs.ErrNotExist) && expected.IsZero() {
		return data, nil
	}
	return nil, fmt.Errorf("%s %w", sidecarPath(folder.Path), scan.ErrChanged)
}

// edit returns the write that replaces a sidecar, or removes it for nil, and
// what will then be there.
func (s *survey) edit(folder *scan.Folder, before stored, file *sidecar.File) (write func() error, after stored, err error) {
	var data []byte
	if file != nil {
		if data, err = file.Bytes(); err != nil {
			return nil, before, problem.From(sidecarPath(folder.Path), err)
		}
		after = storedOf(data)
	}
	return func() error { return s.replaceSidecar(folder, before.digest, after.digest, data) }, after, nil
}

// replaceSidecar is durable, and refuses if a person or git has changed the file since it was read.
func (s *survey) replaceSidecar(folder *scan.Folder, before, after asset.Hash, data []byte) error {
	if _, err := readSidecar(folder, before); err != nil || after == before {
		return err
	}
	err := s.sweep(folder.Dir)
	if err == nil && after.IsZero() {
		err = s.Scan.Disk.Remove(sidecarOnDisk(folder))
	} else if err == nil {
		err = s.Scan.Disk.WriteFile(sidecarOnDisk(folder), disk.Durable, data)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot be written: %w", failure.Err)
	}
	return problem.From(sidecarPath(folder.Path), err).Err()
}

// sweep removes what a killed cooker left in a folder, before git picks it up.
func (s *survey) sweep(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return s.Scan.Disk.MkdirAll(dir)
	}
	names, _ := folder.Readdirnames(0)
	_ = folder.Close()
	for _, name := range names {
		if disk.IsTemporary(name) {
			_ = s.Scan.Disk.Remove(filepath.Join(dir, name)) // It does no harm where it is.
		}
	}
	return nil
}
