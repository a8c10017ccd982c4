//go:build unix

package disk_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/galley/galley/internal/disk"
)

func TestSweepDeletesOnlyWhatAKilledWriterLeft(t *testing.T) {
	folder := t.TempDir()
	const random = "ABCDEFGHIJKLMNOPQRSTUVWX"
	kept := []string{".galley-" + random + "22", ".galley-" + random + "33", ".galley-" + random + "44.txt", ".galley-notes", "game.pak"}
	for _, err := range []error{
		os.Mkdir(filepath.Join(folder, kept[0]), 0o777),
		os.Symlink(kept[3], filepath.Join(folder, kept[1])),
		os.WriteFile(filepath.Join(folder, kept[2]), nil, 0o666),
		os.WriteFile(filepath.Join(folder, kept[3]), nil, 0o666),
		os.WriteFile(filepath.Join(folder, ".galley-"+random+"55"), []byte("half a pack"), 0o666),
		disk.Disk{}.Output(filepath.Join(folder, kept[4]), disk.Bytes(nil)),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	var names []string
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if !slices.Equal(names, kept) {
		t.Errorf("left %q", names)
	}
}

func TestAWriteSurvivesASweepAtEveryStep(t *testing.T) {
	folder := t.TempDir()
	created := 0
	writer := disk.Disk{Observe: func(operation disk.Operation, perform func() error) error {
		err := perform()
		if operation.Verb == disk.Creating {
			created++
		}
		// A sweep that comes before the claim gets the file, and the writer makes another.
		if operation.Verb != disk.Creating || created == 1 {
			disk.Disk{}.Sweep(folder)
		}
		return err
	}}
	name := filepath.Join(folder, "game.pak")
	err := writer.WriteFile(name, disk.Durable, []byte("whole"))
	if data, _ := os.ReadFile(name); err != nil || string(data) != "whole" || created != 2 {
		t.Errorf("wrote %q in %d attempts: %v", data, created, err)
	}
}
