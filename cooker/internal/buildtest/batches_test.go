package buildtest

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/galley/galley/vfs"
)

// The batches of a pack share memory, for which one blob here is too large.
func TestAPackOfSeveralBatchesHasEachBlobsOwnBytes(t *testing.T) {
	t.Parallel()
	files := map[string]string{}
	for i, mebibytes := range []int{9, 9, 3, 25, 2, 2} {
		files[fmt.Sprintf("assets/%d.webm", i)] = strings.Repeat(fmt.Sprint(i), mebibytes<<20+i)
	}
	f := newFixture(t, files)
	data, _ := f.pack()
	stack, err := vfs.New(vfs.Mount{Data: []byte(data)})
	f.must(err)
	defer func() { f.must(stack.Close()) }()
	for name, want := range files {
		got, err := fs.ReadFile(stack, strings.TrimPrefix(name, "assets/"))
		if err != nil || string(got) != want {
			t.Errorf("%s has other bytes: %v", name, err)
		}
	}
}
