package mods_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
	"github.com/galley/galley/vfs/mods"
)

// zipped holds one file, and says that it is compressed by a method.
func zipped(t *testing.T, method uint16, name string, data []byte) *fstest.MapFile {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	archive.RegisterCompressor(method, func(w io.Writer) (io.WriteCloser, error) { return asIs{w}, nil })
	w, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: method})
	if err == nil {
		_, err = w.Write(data)
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		t.Fatal(err)
	}
	return &fstest.MapFile{Data: file.Bytes()}
}

type asIs struct{ io.Writer }

func (asIs) Close() error { return nil }

// mountOnGame returns the warnings as lines, with paths from the folder of mods.
func mountOnGame(t *testing.T, files fstest.MapFS) (string, error) {
	folder := t.TempDir()
	stack, err := vfs.New(vfs.Mount{Data: packtest.Pack(pack.Header{}, packtest.Table("units", "k,1,2"))})
	if err := errors.Join(err, os.CopyFS(folder, files)); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stack.Close() }()
	warnings, err := mods.Mount(stack, folder)
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(warnings, "\n"), folder+string(filepath.Separator), "")), err
}

func TestEachFileThatIsNotMountedIsNamed(t *testing.T) {
	mod := packtest.Pack(packtest.Mod("a"), packtest.Raw("units", "notes.txt", "text"))
	got, err := mountOnGame(t, fstest.MapFS{
		".DS_Store": {}, "order.txt": {}, "a.pak": {Data: mod}, "b.7z": {}, "c.pak.off": {},
		"d.zip": zipped(t, zip.Store, "units.csv", nil), "e.zip": zipped(t, zip.Store, "e.rar", nil), "f.zip": zipped(t, zip.Store, "a.pak", mod),
		"g/root": {}, "g/" + pack.SegmentName(asset.Hash{}): {},
	})
	const want = "b.7z is not mounted: the only archives that are read are zips; unpack it\n" +
		"c.pak.off is not mounted: its name does not end in .pak or .zip, and a mod is the .pak that `cook pack` makes\n" +
		"d.zip is not mounted: it holds no pack, and a mod is the .pak that `cook pack` makes\n" +
		"e.zip:e.rar is not mounted: it is an archive inside a zip; unzip that\n" +
		"f.zip:a.pak is not mounted: it is a copy of a.pak\n" +
		"g is not mounted: it is a build folder, and a mod is the .pak that `cook pack` makes\n" +
		"a.pak: notes.txt cannot replace the table units, which stays: it is a raw file"
	if got != want || err != nil {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestAnUnsupportedCompressionIsNamed(t *testing.T) {
	_, err := mountOnGame(t, fstest.MapFS{"a.zip": zipped(t, 14, "a.pak", packtest.Pack(packtest.Mod("a")))})
	if err == nil || !strings.Contains(err.Error(), "a.zip: a.pak: it is compressed with LZMA") {
		t.Error(err)
	}
}
