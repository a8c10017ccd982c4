package scan

import (
	"path"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// This file decides whether a .bin or .mtl is an input or an asset. The answer
// comes from what the models name, and not from an import, so it is known before
// any id is minted, and is the same in every checkout and shard.
//
// A file that becomes an input keeps its entry, as an ignored one does, and so has
// its id again if it becomes an asset again.

// claims are what the models of one folder say of inputs in other places.
type claims struct {
	found []*File
	// lost has the folded names of those that are not where a model says. The model
	// or the input has moved.
	lost []string
	// unknown says that a model is broken, and may read any.
	unknown bool
}

// settleInputs makes a raw source of each input that no model reads.
func (t *Tree) settleInputs(options *Options) {
	if !slices.ContainsFunc(t.Folders, func(f *Folder) bool { return f.hasInputs }) {
		return
	}
	byFolder := make([]claims, len(t.Folders))
	options.Pool.For(len(byFolder), func(i int) { byFolder[i] = t.claimsOf(t.Folders[i]) })
	lost, unknown := map[string]bool{}, false
	for _, claimed := range byFolder {
		for _, file := range claimed.found {
			file.isRead = true
		}
		for _, name := range claimed.lost {
			lost[name] = true
		}
		unknown = unknown || claimed.unknown
	}
	fromGap := t.mayBeReadFromGap()
	options.Pool.For(len(t.Folders), func(i int) {
		t.Folders[i].settleInputs(options, func(file *File) bool { return unknown || lost[file.folded] || fromGap(t.Folders[i], file) })
	})
}

// claimsOf marks the inputs that a folder's models have beside them, and returns the rest.
func (t *Tree) claimsOf(folder *Folder) (claimed claims) {
	for i := range folder.Files {
		folder.Files[i].isRead = false
	}
	for i := range folder.Files {
		model := &folder.Files[i]
		if model.Class != Source || model.Kind != asset.Model {
			continue
		}
		claimed.unknown = claimed.unknown || model.Err != nil || model.Unread() || model.contents != nil && model.contents.broken
		if model.contents == nil || model.contents.reads == "" {
			continue
		}
		for name := range strings.SplitSeq(model.contents.reads, "\x00") {
			if place, beside := folder.Find(name); beside {
				folder.Files[place].isRead = true
			} else if other, place := t.Find(assetpath.Resolve(folder.Path, name)); other != nil {
				claimed.found = append(claimed.found, &other.Files[place])
			} else {
				claimed.lost = append(claimed.lost, asset.FoldPath(path.Base(name)))
			}
		}
	}
	return claimed
}

// NamedInputs returns the hashed files that a peek has found a model to read.
func (t *Tree) NamedInputs(model Place) (inputs []Place) {
	if model.File.contents == nil || model.File.contents.reads == "" {
		return nil
	}
	for name := range strings.SplitSeq(model.File.contents.reads, "\x00") {
		folder, place := t.Find(assetpath.Resolve(model.Folder.Path, name))
		if folder != nil && folder.Files[place].Class >= Input {
			inputs = append(inputs, Place{folder, &folder.Files[place]})
		}
	}
	return inputs
}

// settleInputs leaves a file that is in doubt as it was: an asset only if it has an entry.
func (f *Folder) settleInputs(options *Options, inDoubt func(*File) bool) {
	if !f.hasInputs {
		return
	}
	entered := sync.OnceValue(f.entered)
	awaitsModel := sync.OnceValue(func() bool { return options.KeepMissing && f.missesModel(options, entered()) })
	for i := range f.Files {
		file := &f.Files[i]
		if !file.mayBeInput || file.Class < Input {
			continue
		}
		switch {
		case file.isRead:
			f.retype(file, options.typeOf(file.folded), shipping.Input)
		case (inDoubt(file) || f.hasUnshippedModel(file) || awaitsModel()) && !entered()[file.folded]:
			f.retype(file, options.typeOf(file.folded), shipping.MayBeInput)
		default:
			f.retype(file, options.Raw, shipping.Ships)
		}
	}
}

// missesModel reports whether one of the entered names is that of a model that is not there.
func (f *Folder) missesModel(options *Options, entered map[string]bool) bool {
	for name := range entered {
		if _, found := f.Find(name); !found && options.typeOf(name).Kind == asset.Model {
			return true
		}
	}
	return false
}

// hasUnshippedModel reports whether an input is named after a model that is left out,
// as "oak.bin", "oak0.bin" and "oak_data.bin" are after "oak.gltf". No scan reads such
// a model, so the name is all that there is to go by.
func (f *Folder) hasUnshippedModel(input *File) bool {
	isUnshippedModel := func(other File) bool { return other.Kind == asset.Model && other.Class < Input }
	for end, letter := range input.folded {
		if !unicode.IsLetter(letter) && slices.ContainsFunc(f.Starting(input.folded[:end]+"."), isUnshippedModel) {
			return true
		}
	}
	return false
}

// entered returns the folded names that the folder's sidecar has an entry for. One
// that is broken has none, and stops the build later.
func (f *Folder) entered() map[string]bool {
	if f.Sidecar == nil || f.Sidecar.Err != nil {
		return nil
	}
	data, err := f.peekSidecar()
	if err != nil {
		return nil
	}
	parsed, err := sidecar.Parse(data)
	if err != nil {
		return nil
	}
	names := make(map[string]bool, len(parsed.Assets))
	for i := range parsed.Assets {
		names[asset.FoldPath(parsed.Assets[i].Name)] = true
	}
	return names
}
