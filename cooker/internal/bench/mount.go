package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/vfs"
)

func init() {
	register(benchmark{name: "mount", about: "mount a 100,000-entry pack and read one entry, beside archive/zip into a map", run: benchMount})
}

const packedFiles = 100_000

// packedFile is an entry of a generated pack.
type packedFile struct {
	item pack.Item
	data []byte
}

// generateFiles makes distinct files of 64 to 320 bytes, with paths as a game has them.
func generateFiles(count int) []packedFile {
	random := rand.NewChaCha8([32]byte{})
	files := make([]packedFile, count)
	for i := range files {
		file := &files[i]
		file.data = make([]byte, 64+random.Uint64()%256)
		_, _ = random.Read(file.data)
		_, _ = random.Read(file.item.ID[:])
		file.item.Path = fmt.Sprintf("zone_%02d/Props%d/item_%d.json", i%40, i%1000/40, i)
		file.item.Kind, file.item.Hash, file.item.Size = asset.Raw, asset.Sum(file.data), uint64(len(file.data))
	}
	return files
}

func writePack(name string, header pack.Header, files []packedFile) error {
	items := make([]pack.Item, len(files))
	for i := range files {
		items[i] = files[i].item
	}
	var packed bytes.Buffer
	err := pack.Write(&packed, header, items, func(i int) ([]byte, error) { return files[i].data, nil }, pack.Options{})
	return errors.Join(err, os.WriteFile(name, packed.Bytes(), 0o666))
}

func writeZip(name string, files []packedFile) error {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, file := range files {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: file.item.Path, Method: zip.Store})
		if err != nil {
			return err
		}
		if _, err := w.Write(file.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), os.WriteFile(name, packed.Bytes(), 0o666))
}

func benchMount(h *harness) error {
	folder, err := h.folder()
	if err != nil {
		return err
	}
	files := generateFiles(packedFiles)
	packName, zipName := filepath.Join(folder, "game.pak"), filepath.Join(folder, "game.zip")
	if err := errors.Join(writePack(packName, pack.Header{}, files), writeZip(zipName, files)); err != nil {
		return err
	}
	wanted := files[len(files)/2]
	times, err := h.race(func() (timing, error) {
		start := time.Now()
		stack, err := vfs.Open(packName)
		if err != nil {
			return timing{}, err
		}
		entry, err := stack.Resolve(wanted.item.Path)
		if err != nil {
			return timing{}, err
		}
		if data, err := entry.Bytes(); err != nil || !bytes.Equal(data, wanted.data) {
			return timing{}, errors.Join(err, errWrongBytes)
		}
		return timing{wall: time.Since(start)}, stack.Close()
	}, func() (timing, error) {
		start := time.Now()
		archive, err := zip.OpenReader(zipName)
		if err != nil {
			return timing{}, err
		}
		byPath := make(map[string]*zip.File, len(archive.File))
		for _, file := range archive.File {
			byPath[file.Name] = file
		}
		_, err = byPath[wanted.item.Path].DataOffset()
		return timing{wall: time.Since(start)}, errors.Join(err, archive.Close())
	})
	if err == nil {
		printRatio("mount 100,000 entries", times[0].wall, "archive/zip", times[1].wall)
	}
	return err
}

var errWrongBytes = errors.New("a look-up gave the wrong bytes")
