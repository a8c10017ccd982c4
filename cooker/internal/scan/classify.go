package scan

import (
	"cmp"
	"io/fs"
	"path"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// rules are what cook.toml's patterns, and the names of the folders above, say of a path.
type rules struct {
	ignored, raw, included bool
	// leftOut is set below a folder such as __pycache__.
	leftOut shipping.Reason
}

// rulesFor applies cook.toml's patterns to one name in a folder.
func rulesFor(config *project.Config, folder *Folder, folded string) rules {
	found := folder.rules
	if len(config.Ignore)+len(config.Raw)+len(config.Include) == 0 {
		return found
	}
	whole := path.Join(folder.folded, folded)
	found.ignored = found.ignored || config.Ignore.MatchFolded(whole)
	found.raw = found.raw || config.Raw.MatchFolded(whole)
	found.included = found.included || config.Include.MatchFolded(whole)
	return found
}

// overrule reports whether cook.toml ships a file in spite of a reason. A wide
// pattern in raw must not leak a key, so for those only include counts.
func (r rules) overrule(reason shipping.Reason) bool {
	return r.included || r.raw && reason != shipping.Secret
}

// classify gives a file the type that its name and the rules call for.
func (o *Options) classify(file *File, mode fs.FileMode) {
	typed := o.typeOf(file.folded)
	reason := file.rules.leftOut
	if typed.Unknown || typed.OnDemand {
		// A studio that has an importer for .psd wants them cooked.
		reason = cmp.Or(reason, shipping.ByName(file.folded))
	}
	file.Type = typed
	switch {
	case file.rules.raw || typed.Class == Input && file.rules.included:
		file.Type = o.Raw
	case typed.Class == Input:
		file.LeftOut = shipping.Input
		file.mayBeInput = typed.Kind != 0
	}
	switch {
	case file.rules.ignored:
		file.Class, file.LeftOut = Ignored, shipping.Ignored
	case reason != shipping.Ships && !file.rules.overrule(reason):
		file.Class, file.LeftOut = Unshipped, reason
	case typed.Unknown && mode == fs.ModeIrregular:
		file.Class, file.LeftOut = Unshipped, shipping.Special
	}
}

// classifyAt is classify for a file in a folder. A mod ships a file where its base
// does, whatever its name, and as it is if the base does that. What git or its bytes
// say of it still counts.
func (o *Options) classifyAt(file *File, mode fs.FileMode, folder string) {
	var inBase asset.Kind
	if o.KindInBase != nil {
		inBase = o.KindInBase(path.Join(folder, file.folded))
	}
	own := file.rules
	if inBase == asset.Raw {
		file.rules.raw = true
	} else if inBase != 0 {
		file.rules.included = true
	}
	o.classify(file, mode)
	file.rules = own
	// Its entry may be a copy of the game's, with the setting that made it raw.
	file.Unknown = file.Unknown || inBase == asset.Raw
}

// KindAt returns the kind of a source at a path, as far as the path says, or zero if
// a file there would be none. It takes no heed of ignore in cook.toml.
func (o *Options) KindAt(config *project.Config, assetPath string) asset.Kind {
	file := File{
		folded: asset.FoldPath(path.Base(assetPath)),
		rules:  rules{raw: config.Raw.Match(assetPath), included: config.Include.Match(assetPath)},
	}
	o.classifyAt(&file, 0, path.Dir(assetPath))
	switch {
	case file.mayBeInput:
		return o.Raw.Kind
	case file.Class != Source && !file.AwaitsUse():
		return 0
	}
	return file.Kind
}

// typeOf returns what a folded file name's extension says of it. A name of no known
// type is raw.
func (o *Options) typeOf(folded string) Type {
	for i := range len(folded) {
		if folded[i] == '.' {
			if found, known := o.Types[folded[i:]]; known {
				return found
			}
		}
	}
	found := o.Raw
	found.Unknown = true
	return found
}

// retype changes what a listed file is.
func (f *Folder) retype(file *File, to Type, reason shipping.Reason) {
	if file.Class == Source {
		f.Sources--
	}
	if to.Class == Source {
		f.Sources++
	}
	file.Type, file.LeftOut = to, reason
}

// leaveOut keeps a listed file from shipping, unless cook.toml overrules the reason.
func (f *Folder) leaveOut(file *File, reason shipping.Reason) {
	if !file.rules.overrule(reason) {
		unshipped := file.Type
		unshipped.Class = Unshipped
		f.retype(file, unshipped, reason)
	}
}

// judgeContents leaves out the files whose bytes give a reason. It returns a warning
// for each secret that has an entry, since the game may have counted on it.
func (f *Folder) judgeContents() (warnings problem.List) {
	if !f.hasReasons {
		return nil
	}
	var secrets []*File
	for i := range f.Files {
		file := &f.Files[i]
		if file.contents != nil && file.contents.leftOut != shipping.Ships && file.Class >= Input {
			f.leaveOut(file, file.contents.leftOut)
		}
		if file.LeftOut == shipping.Secret {
			secrets = append(secrets, file)
		}
	}
	if len(secrets) == 0 {
		return nil
	}
	entered := f.entered()
	for _, file := range secrets {
		if entered[file.folded] {
			warnings = append(warnings, problem.Problem{
				Path:    project.Display(f.PathOf(file)),
				Code:    codes.PrivateKey,
				Message: "has an id, but no longer ships: it is, or holds, " + shipping.Secret.String(),
				Fix:     "take the key out of assets/; or, " + shipping.Secret.Fix(),
			})
		}
	}
	return warnings
}
