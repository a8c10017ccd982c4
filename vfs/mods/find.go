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

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/vfs"
)

// Find returns each .pak in a folder, its subfolders and its zips. Its error
// lists all that cannot be read, and the others are returned all the same.
func Find(folder string) ([]Mod, error) {
	found, _, err := Search(folder)
	return found, err
}

// Search is Find, and also names each file that gives no mod, with the reason.
func Search(folder string) (found []Mod, passedOver []string, err error) {
	search := finder{top: folder}
	search.visitFolder(folder)
	return search.mods, search.passedOver, errors.Join(search.failures...)
}

type finder struct {
	top        string
	mods       []Mod
	passedOver []string
	failures   []error
	visited    map[string]bool // folders, with links resolved
}

func (f *finder) passOver(name, reason string) {
	f.passedOver = append(f.passedOver, name+" is not mounted: "+reason)
}

const packIt = "a mod is the .pak that `cook pack` makes"

func isArchive(name string) bool {
	return slices.Contains([]string{".zip", ".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst"}, strings.ToLower(path.Ext(name)))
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
	if slices.ContainsFunc(children, func(child fs.DirEntry) bool { return pack.IsBuildFile(child.Name()) }) {
		f.passOver(folder, "it is a build folder, and "+packIt)
		children = slices.DeleteFunc(children, func(child fs.DirEntry) bool { return child.Name() == pack.RootName || pack.IsBuildFile(child.Name()) })
	}
	for _, child := range children {
		name := filepath.Join(folder, child.Name())
		info, err := os.Stat(name)
		switch {
		case strings.HasPrefix(child.Name(), ".") || slices.Contains([]string{"__MACOSX", "Thumbs.db", "desktop.ini"}, child.Name()):
		case folder == f.top && strings.EqualFold(child.Name(), OrderName):
		case err == nil && info.IsDir():
			f.visitFolder(name)
		case hasExtension(name, ".pak"):
			f.add(vfs.Mount{Path: name}, child.Name())
		case hasExtension(name, ".zip"):
			f.visitZip(name)
		case err != nil:
			f.passOver(name, errors.Unwrap(err).Error())
		case isArchive(name):
			f.passOver(name, "the only archives that are read are zips; unpack it")
		default:
			f.passOver(name, "its name does not end in .pak or .zip, and "+packIt)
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
	if !slices.ContainsFunc(archive.Entries(), func(entry vfs.Entry) bool { return hasExtension(entry.Path(), ".pak") || isArchive(entry.Path()) }) {
		f.passOver(name, "it holds no pack, and "+packIt)
	}
	budget := int64(pack.MaxInflated)
	for _, entry := range archive.Entries() {
		member := entry.Path()
		if isArchive(member) {
			f.passOver(name+":"+member, "it is an archive inside a zip; unzip that")
		}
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
	if first := slices.IndexFunc(f.mods, mod.equal); first >= 0 && !mod.digest.IsZero() {
		f.passOver(mount.Name, "it is a copy of "+f.mods[first].Mount.Name)
		return
	}
	f.mods = append(f.mods, mod)
}

func (m Mod) equal(other Mod) bool {
	return m.digest == other.digest && m.ID == other.ID && m.Version == other.Version &&
		slices.Equal(m.Requires, other.Requires) && slices.Equal(m.After, other.After) && slices.Equal(m.Conflicts, other.Conflicts)
}
