// Package shipping says which files are left out by default, and why. Any other
// file under assets/ ships.
package shipping

// Reason says why a file does not ship. The zero value is that it does.
type Reason uint8

// The reasons.
const (
	Ships Reason = iota
	Authoring
	ToolFile
	Office
	Secret
	GitIgnored
	// Input is for a file that a source reads, such as a model's .bin.
	Input
	// MayBeInput is for a new one that may belong to a broken, moved or unshipped model.
	MayBeInput
	Ignored
	Hidden
	Special
	Stashed
)

const includeFix = "to ship it, add it to include in cook.toml"

var words = [...]struct{ reason, fix string }{
	Authoring:  {"an authoring file", "export it; or, " + includeFix},
	ToolFile:   {"another tool's sidecar or cache", includeFix},
	Office:     {"an office document", includeFix},
	Secret:     {"a private key, a keystore or credentials", "if every player may have it, add it to include in cook.toml"},
	GitIgnored: {"a new file that git ignores", includeFix},
	Input:      {"an input, which is cooked into the assets that read it", "to ship it as well, add it to include in cook.toml"},
	MayBeInput: {"likely an input of a model that is broken, moved or left out", includeFix},
	Ignored:    {"matched by ignore in cook.toml", "to ship it, take it out of ignore"},
	Hidden:     {"a hidden or temporary file", "to ship it, give it another name"},
	Special:    {"not a regular file", "to ship it, put a file in its place"},
	Stashed:    {"part of a change that is in git's stash", "to ship it, run `git stash pop`, or `git add` it"},
}

// String completes "the file is".
func (r Reason) String() string { return words[r].reason }

// Fix says how to ship the file.
func (r Reason) Fix() string { return words[r].fix }

// Peek is what a quick look at a file finds, before any import.
type Peek struct {
	// Foreign says that the file has its importer's extension and is plainly
	// something else, such as a tile map in a CSV. It then ships as it is.
	Foreign bool
	// Reads names the inputs that the file reads, from its own folder.
	Reads []string
	// Broken says that what it reads is unknown.
	Broken bool
}
