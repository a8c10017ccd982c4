// Package mods finds the mods in a folder and puts them in the order in which
// they are mounted: by their dependencies, then by order.txt, then by id.
package mods

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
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
// are about lines of order.txt that have no effect.
func Mount(stack *vfs.Stack, folder string) (warnings []string, err error) {
	found, err := Find(folder)
	if err != nil {
		return nil, err
	}
	preferred, err := ReadOrder(folder)
	if err != nil {
		return nil, err
	}
	snapshot := stack.Snapshot()
	defer snapshot.Release()
	ordered, warnings, err := Order(found, preferred, snapshot.Layers())
	if err != nil {
		return warnings, err
	}
	mounts := make([]vfs.Mount, len(ordered))
	for i, mod := range ordered {
		mounts[i] = mod.Mount
	}
	return warnings, stack.Mount(mounts...)
}

// Find returns each .pak in a folder, its subfolders and its zips. Its error
// lists all that cannot be read, and the others are returned all the same.
func Find(folder string) ([]Mod, error) {
	var search finder
	search.visitFolder(folder)
	return search.mods, errors.Join(search.failures...)
}

type finder struct {
	mods     []Mod
	failures []error
	visited  map[string]bool // folders, with links resolved
}

func (f *finder) failed(err error) bool {
	if err != nil {
		f.failures = append(f.failures, err)
	}
	return err != nil
}

func (f *finder) visitFolder(folder string) {
	children, err := os.ReadDir(folder)
	resolved, linkErr := filepath.EvalSymlinks(folder)
	if f.failed(cmp.Or(err, linkErr)) || f.visited[resolved] {
		return
	}
	if f.visited == nil {
		f.visited = map[string]bool{}
	}
	f.visited[resolved] = true
	for _, child := range children {
		name := filepath.Join(folder, child.Name())
		info, err := os.Stat(name)
		switch {
		case strings.HasPrefix(child.Name(), ".") || child.Name() == "__MACOSX":
		case err == nil && info.IsDir():
			f.visitFolder(name)
		case hasExtension(name, ".pak"):
			f.add(vfs.Mount{Path: name}, child.Name())
		case hasExtension(name, ".zip"):
			f.visitZip(name)
		}
	}
}

func hasExtension(name, extension string) bool { return strings.EqualFold(path.Ext(name), extension) }

func (f *finder) visitZip(name string) {
	archive, err := vfs.New(vfs.Mount{Path: name, Trust: vfs.Untrusted})
	if f.failed(err) {
		return
	}
	defer func() { _ = archive.Close() }()
	budget := int64(pack.MaxInflated)
	for _, entry := range archive.Entries() {
		member := entry.Path()
		if !hasExtension(member, ".pak") {
			continue
		}
		info, err := archive.Stat(member)
		if f.failed(err) {
			continue
		}
		budget -= info.Size()
		if budget < 0 {
			f.failed(fmt.Errorf("%s: with %s, its packs inflate past the limit of %d bytes; unzip it", name, member, pack.MaxInflated))
			return
		}
		// An untrusted mount's bytes are on the heap, so they outlive it.
		if data, err := entry.Fetch(); !f.failed(err) {
			f.add(vfs.Mount{Data: data, Name: name + ":" + member}, path.Base(member))
		}
	}
}

func (f *finder) add(mount vfs.Mount, fileName string) {
	mount.Name, mount.Trust = cmp.Or(mount.Name, mount.Path), vfs.Untrusted
	layer, err := vfs.Inspect(mount)
	if f.failed(err) {
		return
	}
	mod := Mod{Manifest: pack.Manifest{ID: strings.TrimSuffix(fileName, path.Ext(fileName))}, Mount: mount, digest: layer.Digest}
	if layer.Manifest != nil {
		mod.Manifest = *layer.Manifest
	}
	// A download and its unzipped copy are one mod.
	if mod.digest.IsZero() || !slices.ContainsFunc(f.mods, mod.equal) {
		f.mods = append(f.mods, mod)
	}
}

func (m Mod) equal(other Mod) bool {
	return m.digest == other.digest && m.ID == other.ID && m.Version == other.Version &&
		slices.Equal(m.Requires, other.Requires) && slices.Equal(m.After, other.After) && slices.Equal(m.Conflicts, other.Conflicts)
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
