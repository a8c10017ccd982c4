//go:build unix

package scan_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/scratch"
	"github.com/galley/galley/internal/stamp/stamptest"
)

// oneSource makes a project of one file, and returns a scan that gives its hash.
func oneSource(t *testing.T, text string) (name string, hash func(disk.Disk) asset.Hash) {
	dir := scratch.Dir(t)
	name = filepath.Join(dir, "assets", "a.txt")
	err := errors.Join(os.Mkdir(filepath.Dir(name), 0o777), os.Mkdir(filepath.Join(dir, ".cook"), 0o777), os.WriteFile(name, []byte(text), 0o666))
	game, notFound := project.Find(dir)
	if err := errors.Join(err, notFound); err != nil {
		t.Fatal(err)
	}
	return name, func(d disk.Disk) asset.Hash {
		tree, err := scan.Scan(t.Context(), game, scan.Options{Types: map[string]scan.Type{".txt": {Kind: asset.Raw, Class: scan.Source}}, Disk: d})
		if err != nil {
			t.Fatal(err)
		}
		return tree.Folders[0].Files[0].Hash
	}
}

func TestAFileRewrittenInTheTickOfItsScanIsHashedAgain(t *testing.T) {
	name, hash := oneSource(t, "0 gold")
	change := stamptest.Hold(t, name)
	hash(stamptest.ClockAt(name))
	change()
	if hash(disk.Disk{}) != asset.Sum([]byte("1 gold")) {
		t.Error("the scan trusted a stamp from the tick in which it read the file")
	}
}

func TestAFileWithASettledStampIsNotReadAgain(t *testing.T) {
	name, hash := oneSource(t, "0 gold")
	change := stamptest.Hold(t, name)
	stamptest.PassTick(t, name)
	hash(disk.Disk{})
	change()
	if hash(disk.Disk{}) != asset.Sum([]byte("0 gold")) {
		t.Error("the scan read a file whose stamp it knew")
	}
}
