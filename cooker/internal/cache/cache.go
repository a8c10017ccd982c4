// Package cache finds the outcome of an import by keys of two levels.
//
// A source's key covers what is known before the importer runs. Under it lie
// the lists of inputs that such a source has been seen to read. The present
// hashes of one list's inputs give a result's key, and under that lies the
// outcome. So a checkout that has never run an importer can still find results.
//
// Sources that list files have a level more. Many of them may have the same bytes,
// such as one that says "*.png" in each folder, and each then reads other names.
// So only their patterns lie under the source's key, and the lists of all their
// inputs under a key of what those patterns match.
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
func ResultKey(source store.Key, inputs []Input) store.Key { return derive("result", source, inputs) }

// matchesKey returns the key of a source whose patterns match what they do now.
func matchesKey(source store.Key, patterns []Input) store.Key {
	return derive("matches", source, patterns)
}

func derive(purpose string, source store.Key, inputs []Input) store.Key {
	w := make(wire.Writer, 0, 256)
	w.String(purpose)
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
	return findListed(records, source, source, hash)
}

// findListed tries each list of inputs that lies under a key.
func findListed(records Records, source, under store.Key, hash HashInput) (Outcome, bool) {
	for _, names := range lists(records, under) {
		inputs, err := hashAll(names, hash)
		if err != nil {
			continue
		}
		outcome, found := get(records, source, inputs)
		if !found && under == source && len(listings(inputs)) == len(inputs) {
			outcome, found = findListed(records, source, matchesKey(source, inputs), hash)
		}
		if found {
			return outcome, true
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
	if err != nil {
		return err
	}
	for _, step := range slices.Backward(steps(source, outcome.Inputs)) {
		if err := addList(records, step.key, step.inputs); err != nil {
			return err
		}
	}
	return nil
}

// step is a list of inputs, and the key that it lies under.
type step struct {
	key    store.Key
	inputs []Input
}

// steps returns the lists that lead from a source's key to an outcome with these inputs.
func steps(source store.Key, inputs []Input) []step {
	patterns := listings(inputs)
	switch {
	case len(inputs) == 0:
		return nil
	case len(patterns) == 0 || len(patterns) == len(inputs):
		return []step{{source, inputs}}
	}
	return []step{{source, patterns}, {matchesKey(source, patterns), inputs}}
}

func listings(inputs []Input) []Input {
	return slices.DeleteFunc(slices.Clone(inputs), func(input Input) bool { return input.Space != importer.Listing })
}

// Keys returns the key of each record that Find needs for an outcome with these inputs.
func Keys(source store.Key, inputs []Input) []store.Key {
	keys := []store.Key{ResultKey(source, inputs)}
	for _, step := range steps(source, inputs) {
		keys = append(keys, step.key)
	}
	return keys
}

func addList(records Records, key store.Key, inputs []Input) error {
	names := make([]importer.Input, len(inputs))
	for i, input := range inputs {
		names[i] = input.Input
	}
	known := lists(records, key)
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
	return records.Put(key, store.Record{Value: list})
}

// lists returns the input lists under a key, newest first.
func lists(records Records, key store.Key) [][]importer.Input {
	record, _ := records.Get(key)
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
