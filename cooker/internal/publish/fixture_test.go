package publish

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/internal/scratch"
	"github.com/galley/galley/vfs"
)

// contents has the text of each raw asset by its path.
type contents map[string]string

// first returns the first of prefix0, prefix1, … that suits.
func first(prefix string, suits func(string) bool) string {
	for i := 0; ; i++ {
		if text := fmt.Sprint(prefix, i); suits(text) {
			return text
		}
	}
}

// With these two, a few small assets make a build of every sort of file.
var (
	startsPart = first("m", func(name string) bool {
		id := packtest.ID(name)
		return crc32.Checksum(id[:], castagnoli)%partEntries == 0
	})
	endsSegment = first("end", func(text string) bool {
		hash := asset.Sum([]byte(text))
		return binary.LittleEndian.Uint64(hash[:])%segmentSize < blobWeight
	})
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newProject returns a folder that has one for local state.
func newProject(t *testing.T) string {
	dir := scratch.Dir(t)
	must(t, os.Mkdir(filepath.Join(dir, "state"), 0o777))
	return dir
}

func buildDir(project string) string { return filepath.Join(project, "build", "desktop") }

func (c contents) publish(t *testing.T, project string, d disk.Disk) error {
	b := &Build{Dir: buildDir(project), StateFile: filepath.Join(project, "state", "outputs"), Disk: d}
	for _, name := range slices.Sorted(maps.Keys(c)) {
		b.Items = append(b.Items, pack.Item{ID: packtest.ID(name), Path: name, Kind: asset.Raw, Hash: asset.Sum([]byte(c[name])), Size: uint64(len(c[name]))})
	}
	b.WriteBlob = func(w io.Writer, item *pack.Item) error {
		_, err := io.WriteString(w, c[item.Path])
		return err
	}
	_, err := Publish(t.Context(), b)
	return err
}

// published returns what a game finds, with every hash checked. It is nil if
// there is no build.
func published(project string) (contents, error) {
	if _, err := os.Stat(filepath.Join(buildDir(project), pack.RootName)); os.IsNotExist(err) {
		return nil, nil
	}
	stack, err := vfs.New(vfs.Mount{Path: buildDir(project), Verify: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = stack.Close() }()
	found := contents{}
	for _, entry := range stack.Entries() {
		data, err := entry.VerifiedBytes()
		if err != nil {
			return nil, err
		}
		found[entry.Path()] = string(data)
	}
	return found, nil
}

// expect returns an error unless one of some builds is published.
func expect(project string, allowed ...contents) error {
	found, err := published(project)
	if err == nil && !slices.ContainsFunc(allowed, func(c contents) bool { return maps.Equal(c, found) }) {
		return fmt.Errorf("a game finds %q, and should find one of %q", found, allowed)
	}
	return err
}
