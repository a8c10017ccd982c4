package buildtest

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/pipeline"
)

const shards = 4

// props has models with their images in a folder each, and pictures that none uses.
func props() map[string]string {
	files := art()
	for i := range 24 {
		folder := fmt.Sprintf("assets/props/%d/", i)
		files[folder+"prop.note"] = fmt.Sprintf("normal maps/bumps.png\nread prop.inc\nembed %s\n", strings.Repeat("x", 100+i))
		files[folder+"prop.inc"] = folder
		files[folder+"prop.obj"] = "# " + folder + "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
		files[folder+"maps/bumps.png"] = string(picture(10 + i))
		files[fmt.Sprintf("assets/ui/%d.png", i)] = string(picture(40 + i))
	}
	return files
}

// library has its models in one folder and their images in another.
func library() map[string]string {
	files := map[string]string{"assets/images/atlas.png": string(picture(1))}
	for i := range 24 {
		files[fmt.Sprintf("assets/models/%d.note", i)] = fmt.Sprintf("normal /images/%d.png\ncolor /images/atlas.png\n", i)
		files[fmt.Sprintf("assets/images/%d.png", i)] = string(picture(10 + i))
	}
	return files
}

func (o *origin) shard(number int) *fixture {
	clone := o.pointers()
	clone.options.Shard = jobs.Shard{Number: number, Count: shards}
	return clone
}

// runShards runs them in turn, and returns how often each file was fetched.
func (o *origin) runShards(mostEach int) map[string]int {
	o.Helper()
	fetches := map[string]int{}
	for number := 1; number <= shards; number++ {
		clone := o.shard(number)
		clone.build()
		fetched := o.downloaded(clone)
		if len(fetched) > mostEach {
			o.Errorf("shard %d fetched %d files: %q", number, len(fetched), fetched)
		}
		for _, name := range fetched {
			fetches[name]++
		}
	}
	return fetches
}

func TestLFSShardsFetchTheirOwnPart(t *testing.T) {
	files := props()
	const voices = "assets/voices.bin"
	files[voices] = strings.Repeat("b", jobs.LeftInSource)
	o := newOrigin(t, allButSidecars, files)
	for name, count := range o.runShards(len(files) / 3) {
		if name == video || name == voices || count > 1 && (strings.Contains(name, "props/") || strings.Contains(name, "ui/")) {
			t.Errorf("%s was fetched %d times", name, count)
		}
	}
	last := o.pointers()
	if result := o.packsAlike(last); result.Cooked != result.Copied || !slices.Equal(o.downloaded(last), []string{video, voices}) {
		t.Errorf("the last job fetched %q: %+v", o.downloaded(last), result)
	}
}

func TestLFSShardsCookTheImagesThatOthersUse(t *testing.T) {
	o := newOrigin(t, allButSidecars, library())
	for name, count := range o.runShards(len(library()) / 2) {
		if count > 1 && strings.HasSuffix(name, ".note") {
			t.Errorf("%s was fetched %d times", name, count)
		}
	}
	lastJobIsIdle := func() {
		t.Helper()
		if result := o.packsAlike(o.pointers()); result.Cooked+result.Fetched != 0 {
			t.Errorf("the last job: %+v", result)
		}
	}
	lastJobIsIdle()

	o.write("assets/images/7.png", string(picture(99)))
	o.commit()
	if fetches := o.runShards(1); len(fetches) != 1 || fetches["assets/images/7.png"] != 1 {
		t.Errorf("after one image changed: %v", fetches)
	}
	lastJobIsIdle()

	for i := range 6 {
		o.write(fmt.Sprintf("assets/models/%d.note", i), fmt.Sprintf("color /images/%d.png\n", i))
	}
	o.commit()
	o.runShards(12)
	lastJobIsIdle()
}

func TestLFSShardsLeaveNothingWhenTheyRunAtOnce(t *testing.T) {
	o := newOrigin(t, allButSidecars, library())
	var clones []*fixture
	for number := 1; number <= shards; number++ {
		clones = append(clones, o.shard(number))
	}
	var running sync.WaitGroup
	for _, clone := range clones {
		running.Go(func() {
			if _, err := pipeline.Build(t.Context(), clone.options); err != nil {
				t.Error(err)
			}
		})
	}
	running.Wait()
	o.fetchesOnly()
}

func TestLFSShardsFailForAFileWithNoID(t *testing.T) {
	o := newOrigin(t, allButSidecars, map[string]string{"assets/a.txt": "a", "assets/account.json": privateKey})
	o.write("assets/new.png", string(picture(1)))
	o.gitWithLFS("add", "-A")
	o.gitWithLFS("commit", "-qm", "with no build")
	var failures []string
	for number := 1; number <= shards; number++ {
		clone := o.shard(number)
		clone.options.Frozen = false
		if _, err := pipeline.Build(t.Context(), clone.options); err != nil {
			failures = append(failures, err.Error())
		}
	}
	if len(failures) != 1 || !strings.Contains(failures[0], "new.png") || strings.Contains(failures[0], "account") {
		t.Errorf("got %q", failures)
	}
}

func TestLFSShardsFailIfTheirUploadsAreRefused(t *testing.T) {
	o := newOrigin(t, allButSidecars, library())
	clone := o.shard(1)
	clone.options.Remote = serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }))
	if got := clone.fails(); !strings.Contains(got, "did not reach the shared cache") {
		t.Error(got)
	}
}
