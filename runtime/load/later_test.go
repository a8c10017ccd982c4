package load_test

import (
	"bytes"
	"errors"
	"os"
	"reflect"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/shader"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

// views has one asset of each kind that is a blob. The table has a mod's patch.
type views struct {
	model  model.Model
	clip   clip.Clip
	table  table.Linked
	level  level.Level
	shader shader.Shader
}

func frozen(t *testing.T, name string) []byte {
	data, err := os.ReadFile("../../testdata/v1/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mounted(t *testing.T, mounts ...vfs.Mount) *vfs.Stack {
	stack, err := vfs.New(mounts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stack.Close() })
	return stack
}

func loadAll(t *testing.T, game, mod []byte, trust vfs.Trust) (v views) {
	t.Helper()
	stack := mounted(t, vfs.Mount{Data: game, Trust: trust}, vfs.Mount{Data: mod})
	var errs [5]error
	v.model, errs[0] = load.Model(stack, "props/crate.glb")
	v.clip, errs[1] = load.ClipOf(stack, "lift.gltf", "Up")
	v.table, errs[2] = load.Table(stack, "items.csv")
	v.level, errs[3] = load.Level(stack, "yard.level.toml")
	glow, _ := stack.FindPath("glow.wgsl")
	v.shader, errs[4] = load.AnyShader(glow)
	if err := errors.Join(errs[:]...); err != nil {
		t.Fatal(err)
	}
	return v
}

// changeLayouts makes this program a later release, until the test ends.
func changeLayouts(t *testing.T, change func(blob.Layout) blob.Layout) {
	for _, layout := range []*blob.Layout{&model.Layout, &clip.Layout, &table.Layout, &level.Layout, &shader.Layout} {
		released := *layout
		t.Cleanup(func() { *layout = released })
		*layout = change(released)
	}
}

// expectSameAfter compares what the frozen packs load as, before and after a change.
func expectSameAfter(t *testing.T, change func(file []byte) []byte, changeReader func()) {
	game, mod := frozen(t, "game-1.0.pak"), frozen(t, "winter.pak")
	want := loadAll(t, game, mod, vfs.Trusted)
	game, mod = change(game), change(mod)
	changeReader()
	for _, trust := range []vfs.Trust{vfs.Trusted, vfs.Untrusted} {
		if got := loadAll(t, game, mod, trust); !reflect.DeepEqual(got, want) {
			t.Errorf("with trust %d, got %+v, want %+v", trust, got, want)
		}
	}
}

func TestEveryKindIgnoresASectionOfALaterRelease(t *testing.T) {
	expectSameAfter(t, func(file []byte) []byte { return packtest.Repack(file, packtest.Grow) }, func() {})
}

func TestEveryKindOpensWithoutAnOptionalSection(t *testing.T) {
	expectSameAfter(t, slices.Clone, func() {
		changeLayouts(t, func(l blob.Layout) blob.Layout {
			l.Sections++
			l.Optional++
			return l
		})
	})
}

// The older version here has its sections in reverse, so nothing reads it by luck.
// A clip has a real older version, which is the one in the frozen packs.
func TestEveryKindOpensItsOlderVersion(t *testing.T) {
	reverse := func(data []byte) []byte {
		if !bytes.HasPrefix(data, []byte(blob.Magic)) || blob.Cast[blob.Header](data)[0].Kind == asset.Clip {
			return data
		}
		layout, sections := packtest.Sections(data)
		slices.Reverse(sections)
		return layout.Encode(sections...)
	}
	expectSameAfter(t, func(file []byte) []byte { return packtest.Repack(file, reverse) }, func() {
		changeLayouts(t, func(older blob.Layout) blob.Layout {
			if older.Kind == asset.Clip {
				return older
			}
			required := older.Sections - older.Optional
			upgrade := func(old *blob.View) (sections [][]byte, _ error) {
				for i := range required {
					sections = append(sections, blob.Section[byte](old, required-1-i))
				}
				return sections, nil
			}
			return blob.Layout{Kind: older.Kind, Version: older.Version + 1, Sections: older.Sections, Optional: older.Optional, Older: &blob.Older{Layout: older, Upgrade: upgrade}}
		})
	})
}

func TestANewerVersionIsNamedAsSuch(t *testing.T) {
	const name = "props/crate.glb"
	newer := packtest.Repack(frozen(t, "game-1.0.pak"), packtest.NextVersion)
	plain, err := load.Raw(mounted(t, vfs.Mount{Data: newer}), name)
	if err != nil {
		t.Fatal(err)
	}
	for sort, mount := range map[string]vfs.Mount{
		"a game's pack":     {Data: newer},
		"a stranger's pack": {Data: newer, Trust: vfs.Untrusted},
		"a plain file":      {FS: fstest.MapFS{name: {Data: plain}}},
	} {
		_, err := load.Model(mounted(t, mount), name)
		if refusal, ok := errors.AsType[*blob.VersionError](err); !ok || refusal.Version != model.Layout.Version+1 {
			t.Errorf("in %s: %v", sort, err)
		}
	}
}
