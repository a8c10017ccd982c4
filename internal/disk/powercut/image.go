package powercut

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/galley/galley/internal/disk"
)

// image is all that a folder holds, by path.
type image map[string]content

type content struct {
	isFolder bool
	data     string
}

func readImage(dir string) (image, error) {
	found, files := image{}, os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir():
			found[name] = content{isFolder: true}
			return nil
		}
		data, err := fs.ReadFile(files, name)
		found[name] = content{data: string(data)}
		return err
	})
	return found, err
}

// names puts each folder before what it holds.
func (m image) names() []string { return slices.Sorted(maps.Keys(m)) }

func (m image) write(dir string) error {
	err := os.Mkdir(dir, 0o777)
	for _, name := range m.names() {
		switch {
		case err != nil:
			return err
		case m[name].isFolder:
			err = os.Mkdir(filepath.Join(dir, name), 0o777)
		default:
			err = os.WriteFile(filepath.Join(dir, name), []byte(m[name].data), 0o666)
		}
	}
	return err
}

type fingerprint [sha256.Size]byte

// fingerprint leaves out temporary files. Nothing reads them, and they would
// multiply the outcomes to check.
func (m image) fingerprint() fingerprint {
	sum := sha256.New()
	for _, name := range m.names() {
		if !disk.IsTemporary(path.Base(name)) {
			fmt.Fprintf(sum, "%q %t %d %s", name, m[name].isFolder, len(m[name].data), m[name].data)
		}
	}
	return fingerprint(sum.Sum(nil))
}
