// Package commit replaces sidecars in an order that no crash can lose an id in.
//
// Each sidecar is replaced atomically and durably, but several cannot be replaced
// at once. So an id is added where it goes before it is removed where it was, in
// three waves, each of which is on disk before the next starts:
//
//  1. the sidecars that only gain ids;
//  2. those that both gain and lose, with what they gain and still what they lose;
//  3. all others, and those of the second wave again.
//
// The second wave is for two folders that trade files, which no order of two
// writes could serve. A cooker that is killed leaves an id in two sidecars at
// worst, and the next build keeps the one beside the source.
package commit

import (
	"errors"

	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/sidecar"
)

const (
	gainingWave = iota
	tradingWave
	lastWave
	waveCount
)

// concurrentWrites is how many sidecars wait for the disk at once, so that a
// file system can flush them together.
const concurrentWrites = 32

// Edit is a change to one folder's sidecar.
type Edit struct {
	Folder *scan.Folder
	// Before is the digest of the sidecar that was read, or zero for none.
	Before asset.Hash
	// Final is what it becomes. Nil removes it.
	Final *sidecar.File
	// Gains says that it takes ids over from other sidecars.
	Gains bool
	// Interim, where it also hands ids to others, has both what it gains and what it loses.
	Interim *sidecar.File
}

// Write is an Edit whose text is made. The zero Write does nothing.
type Write struct {
	// After stands for the sidecar that it leaves.
	After memory.Sidecar

	waves [waveCount]*replacement
}

// Prepare makes the text of an edit, and writes nothing.
func Prepare(edit Edit) (Write, error) {
	var write Write
	before := edit.Before
	finalWave := lastWave
	if edit.Interim != nil {
		interim, err := newReplacement(edit.Folder, before, edit.Interim)
		if err != nil {
			return Write{}, err
		}
		write.waves[tradingWave] = interim
		before = interim.after.Digest
	} else if edit.Gains {
		finalWave = gainingWave
	}
	final, err := newReplacement(edit.Folder, before, edit.Final)
	if err != nil {
		return Write{}, err
	}
	write.waves[finalWave] = final
	write.After = final.after
	return write, nil
}

// Apply makes writes durable. It stops after a wave in which one has failed, and
// the error is as from Join.
func Apply(d disk.Disk, writes ...Write) error {
	for wave := range waveCount {
		var replacements []*replacement
		for _, write := range writes {
			if write.waves[wave] != nil {
				replacements = append(replacements, write.waves[wave])
			}
		}
		if len(replacements) == 0 {
			continue
		}
		err := Concurrently(len(replacements), func(i int) error { return replacements[i].apply(d) })
		if err != nil {
			return err
		}
	}
	return nil
}

// Concurrently runs a number of writes whose order does not matter, and joins their errors.
func Concurrently(count int, write func(i int) error) error {
	failures := make([]error, count)
	work.NewPool(min(concurrentWrites, count)).For(count, func(i int) { failures[i] = write(i) })
	return Join(failures)
}

// Join makes one problem.List of the failures that are not nil. One that wraps
// scan.ErrChanged is returned alone instead, since the caller then starts again.
func Join(failures []error) error {
	var problems problem.List
	for _, err := range failures {
		if errors.Is(err, scan.ErrChanged) {
			return err
		}
		problems = append(problems, problem.From("", err)...)
	}
	return problems.Err()
}
