//go:build unix

package vfs_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
)

func limitDescriptors(t *testing.T) {
	var before syscall.Rlimit
	check(t, syscall.Getrlimit(syscall.RLIMIT_NOFILE, &before))
	check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Cur: 256, Max: before.Max}))
	t.Cleanup(func() { check(t, syscall.Setrlimit(syscall.RLIMIT_NOFILE, &before)) })
}

func TestABuildMayHaveMoreFilesThanDescriptors(t *testing.T) {
	limitDescriptors(t)
	var records []packtest.Record
	for i := range 300 {
		records = append(records, raw(fmt.Sprint(i), fmt.Sprint(i), fmt.Sprint("text ", i)))
	}
	folder := t.TempDir()
	publish(t, folder, records...)
	stacks := []*vfs.Stack{mount(t, vfs.Mount{Path: folder}), mount(t, vfs.Mount{Path: folder, Trust: vfs.Untrusted})}
	for _, moment := range []string{"with its files", "once they are deleted"} {
		for _, stack := range stacks {
			for _, record := range records {
				entry, _ := stack.Find(record.ID)
				if data, err := entry.Fetch(); string(data) != string(record.Data) {
					t.Fatalf("%s, %s is %q: %v", moment, record.Path, data, err)
				}
			}
		}
		check(t, os.RemoveAll(folder))
	}
}

func TestAMountWithNoDescriptorLeftIsAnError(t *testing.T) {
	limitDescriptors(t)
	folder := t.TempDir()
	publish(t, folder, raw("a", "a", "1"))
	for file, err := os.Open(folder); err == nil; file, err = os.Open(folder) {
		defer func() { _ = file.Close() }()
	}
	if _, err := vfs.Open(folder); !errors.Is(err, syscall.EMFILE) || strings.Contains(err.Error(), "damaged") {
		t.Error(err)
	}
}

func TestAStrangersBuildThatIsCutShortIsAnError(t *testing.T) {
	for _, movedAway := range []bool{false, true} {
		folder := filepath.Join(t.TempDir(), "build")
		publish(t, folder, raw("a", "a", strings.Repeat("long", 10000)))
		entry, _ := mount(t, vfs.Mount{Path: folder, Trust: vfs.Untrusted}).FindPath("a")
		if movedAway {
			check(t, os.Rename(folder, folder+".old"))
			folder += ".old"
		}
		item, err := entry.Item()
		check(t, errors.Join(err, os.Truncate(filepath.Join(folder, pack.SegmentName(item.Hash)), 0)))
		if _, err := entry.Bytes(); err == nil || !strings.Contains(err.Error(), "changed or failed after it was mounted") {
			t.Error(movedAway, err)
		}
	}
}
