// Package mods finds the mods in a folder and puts them in the order in which
// they are mounted: by their dependencies, then by order.txt, then by id.
package mods

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/bounded"
	"github.com/galley/galley/internal/textfile"
	"github.com/galley/galley/vfs"
)

// OrderName is the optional file, in the folder of mods, that lists ids lowest first.
const OrderName = "order.txt"

const maxOrderSize = 1 << 20

// Mod is a pack that can be mounted as a mod.
type Mod struct {
	// Manifest has the file's name as its id if the pack has none of its own.
	pack.Manifest
	Mount vfs.Mount

	digest asset.Hash
}

// Mount puts the mods of a folder on top of a stack, all or none. The warnings
// name what has no effect: each file that is not mounted, lines of order.txt, and
// what the mods add to the stack's Warnings.
func Mount(stack *vfs.Stack, folder string) (warnings []string, err error) {
	found, warnings, err := Search(folder)
	if err != nil {
		return warnings, err
	}
	preferred, err := ReadOrder(folder)
	if err != nil {
		return warnings, err
	}
	snapshot := stack.Snapshot()
	defer snapshot.Release()
	ordered, aboutOrder, err := Order(found, preferred, snapshot.Layers())
	warnings = append(warnings, aboutOrder...)
	if err != nil {
		return warnings, err
	}
	mounts := make([]vfs.Mount, len(ordered))
	for i, mod := range ordered {
		mounts[i] = mod.Mount
	}
	if err := stack.Mount(mounts...); err != nil {
		return warnings, err
	}
	// A stack lists its warnings from the lowest mount up.
	all := stack.Warnings()
	return append(warnings, all[min(len(snapshot.Warnings()), len(all)):]...), nil
}

// ReadOrder returns the lines of a folder's order.txt, if it has one, without
// blank lines and # comments.
func ReadOrder(folder string) ([]string, error) {
	children, err := os.ReadDir(folder)
	at := slices.IndexFunc(children, func(child fs.DirEntry) bool { return strings.EqualFold(child.Name(), OrderName) })
	if at < 0 {
		return nil, err
	}
	name := filepath.Join(folder, children[at].Name())
	text, err := bounded.ReadFile(name, maxOrderSize)
	if err != nil {
		return nil, err
	}
	if text, err = textfile.Decode(text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	var lines []string
	for line := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return r == '\n' || r == '\r' }) {
		line, _, _ = strings.Cut(line, "#")
		if strings.TrimSpace(line) != "" {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines, nil
}
