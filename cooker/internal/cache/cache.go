// Package cache finds the outcome of an import by keys of two levels.
//
// A source's key covers what is known before the importer runs. Under it lie
// the lists of inputs that such a source has been seen to read. The present
// hashes of one list's inputs give a result's key, and under that lies the
// outcome. So a checkout that has never run an importer can still find results.
package cache

import (
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/wire"
)

// mostLists bounds the input lists under one source's key. A source has several
// only where one input decides which others it reads.
const mostLists = 16

// Records is a place that keeps records, here or on a server.
type Records interface {
	Get(store.Key) (store.Record, bool)
	Put(store.Key, store.Record) error
}

// Recipe is what is known of an import before it runs.
type Recipe struct {
	Importer string
	Version  uint16
	Variant  asset.Variant
	// Tentative lets the importer overrule the variant.
	Tentative bool
	// Settings are the effective ones, a "name = value" on each line.
	Settings string
	Content  asset.Hash
}

// Scope is the cooker and the profile that a key is for.
type Scope struct {
	Tool    asset.Hash
	Profile string
}

// Key returns the source's key.
func (r *Recipe) Key(scope Scope) store.Key {
	w := make(wire.Writer, 0, 256)
	w.String("source")
	w.Raw(scope.Tool[:])
	w.String(scope.Profile)
	w.String(r.Importer)
	w.Uint(uint64(r.Version))
	WriteVariant(&w, r.Variant)
	w.Bool(r.Tentative)
	w.String(r.Settings)
	w.Raw(r.Content[:])
	return store.Key(asset.Sum(w))
}

// ResultKey returns the key of the outcome that a source has with these inputs.
func ResultKey(source store.Key, inputs []Input) store.Key {
	w := make(wire.Writer, 0, 256)
	w.String("result")
	w.Raw(source[:])
	for _, input := range inputs {
		writeInputName(&w, input.Input)
		w.Raw(input.Hash[:])
	}
	return store.Key(asset.Sum(w))
}

// HashInput returns an input's present hash, which is zero if it is absent.
type HashInput func(importer.Input) (asset.Hash, error)

// Find returns the outcome for a source whose inputs are as hash says.
func Find(records Records, source store.Key, hash HashInput) (Outcome, bool) {
	// Most sources read nothing else, and so need no list.
	if outcome, found := get(records, source, nil); found {
		return outcome, true
	}
	for _, names := range lists(records, source) {
		if inputs, err := hashAll(names, hash); err == nil {
			if outcome, found := get(records, source, inputs); found {
				return outcome, true
			}
		}
	}
	return Outcome{}, false
}

func hashAll(names []importer.Input, hash HashInput) (inputs []Input, err error) {
	inputs = make([]Input, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		inputs[i].Input = names[i]
		inputs[i].Hash, err = hash(names[i])
	}
	return inputs, err
}

func get(records Records, source store.Key, inputs []Input) (Outcome, bool) {
	var outcome Outcome
	record, found := records.Get(ResultKey(source, inputs))
	if !found {
		return outcome, false
	}
	r := wire.NewReader(string(record.Value))
	ReadOutcome(r, &outcome)
	return outcome, r.OK() && outcome.Check() == nil
}

// Save keeps an outcome, whose objects are in the local store already.
func Save(records Records, source store.Key, outcome *Outcome) error {
	var w wire.Writer
	WriteOutcome(&w, outcome)
	err := records.Put(ResultKey(source, outcome.Inputs), store.Record{Value: w, Objects: outcome.Objects()})
	if err != nil || len(outcome.Inputs) == 0 {
		return err
	}
	names := make([]importer.Input, len(outcome.Inputs))
	for i, input := range outcome.Inputs {
		names[i] = input.Input
	}
	known := lists(records, source)
	if slices.ContainsFunc(known, func(other []importer.Input) bool { return slices.Equal(other, names) }) {
		return nil
	}
	var list wire.Writer
	for _, names := range slices.Insert(known[:min(len(known), mostLists-1)], 0, names) {
		list.Int(len(names))
		for _, name := range names {
			writeInputName(&list, name)
		}
	}
	return records.Put(source, store.Record{Value: list})
}

// lists returns the input lists under a source's key, newest first.
func lists(records Records, source store.Key) [][]importer.Input {
	record, _ := records.Get(source)
	var all [][]importer.Input
	for r := wire.NewReader(string(record.Value)); r.More() && len(all) < mostLists; {
		var names []importer.Input
		for range r.Count() {
			names = append(names, readInputName(r))
		}
		all = append(all, names)
	}
	return all
}
