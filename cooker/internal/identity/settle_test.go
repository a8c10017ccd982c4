package identity_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// expectIDs checks that each file has the id that want names by its old path, or
// for "" one that is new.
func expectIDs(t testing.TB, before, after *settled, want map[string]string) {
	t.Helper()
	for name, old := range want {
		id := after.ids[name]
		if id.IsZero() || old != "" && id != before.ids[old] || old == "" && slices.Contains(slices.Collect(maps.Values(before.ids)), id) {
			t.Errorf("%s has %s, want that of %q among %v", name, id, old, before.ids)
		}
	}
	if distinct := slices.CompactFunc(slices.SortedFunc(maps.Values(after.ids), asset.ID.Compare), func(a, b asset.ID) bool { return a == b }); len(distinct) != len(after.ids) {
		t.Errorf("an id is shared: %v", after.ids)
	}
}

func (f *fixture) ignore(pattern string) {
	config, err := project.ParseConfig(fmt.Appendf(nil, "ignore = %q", pattern))
	f.check(err)
	f.Project.Config = config
}

// TestCombinations starts each case from a/x.txt, a/y.txt and b/z.txt, built.
func TestCombinations(t *testing.T) {
	for name, test := range map[string]struct {
		act  func(*fixture)
		want map[string]string
		asks string
	}{
		"copied folder whose original loses its sidecar": {
			act: func(f *fixture) {
				f.copyFolder("a", "c")
				f.remove("a/assets.toml")
				f.forget()
			},
			want: map[string]string{"a/x.txt": "a/x.txt", "c/x.txt": ""},
		},
		"sidecar moved alone": {
			act: func(f *fixture) {
				f.move("a/assets.toml", "c/assets.toml")
				f.write("a/x.txt", "edited")
				f.forget()
			},
			want: map[string]string{"a/x.txt": "a/x.txt", "a/y.txt": "a/y.txt"},
		},
		"sidecar copied over another": {
			act:  func(f *fixture) { f.write("b/assets.toml", f.read("a/assets.toml")) },
			want: map[string]string{"a/x.txt": "a/x.txt", "b/z.txt": "b/z.txt"},
		},
		"folder split with a copy of its sidecar": {
			act: func(f *fixture) {
				f.write("c/assets.toml", f.read("a/assets.toml"))
				f.move("a/x.txt", "c/x.txt")
			},
			want: map[string]string{"c/x.txt": "a/x.txt", "a/y.txt": "a/y.txt"},
		},
		"copied folder and a rename in the original": {
			act: func(f *fixture) {
				f.copyFolder("a", "c")
				f.move("a/x.txt", "a/w.txt")
			},
			want: map[string]string{"a/w.txt": "a/x.txt", "c/x.txt": ""},
		},
		"copied folder and a deletion in the original": {
			act: func(f *fixture) {
				f.copyFolder("a", "c")
				f.remove("a/x.txt")
			},
			asks: "cook mv a/x.txt c/x.txt",
		},
		"moved folder and a copy under another name": {
			act: func(f *fixture) {
				f.move("a", "new/a")
				f.copyFolder("new/a", "new/c")
			},
			want: map[string]string{"new/a/x.txt": "a/x.txt", "new/c/x.txt": ""},
		},
		"folders swapped": {
			act: func(f *fixture) {
				f.move("a", "c")
				f.move("b", "a")
				f.move("c", "b")
			},
			want: map[string]string{"b/x.txt": "a/x.txt", "a/z.txt": "b/z.txt"},
		},
		"folder renamed by case": {
			act: func(f *fixture) {
				f.move("a", "c")
				f.move("c", "A")
			},
			want: map[string]string{"A/x.txt": "a/x.txt"},
		},
		"moved folder whose sidecar is thrown away": {
			act: func(f *fixture) {
				f.move("a", "c")
				f.remove("c/assets.toml")
				f.write("c/y.txt", "edited")
			},
			want: map[string]string{"c/x.txt": "a/x.txt", "c/y.txt": "a/y.txt"},
		},
		"sidecar lost beside an edit, in a folder that was once removed": {
			act: func(f *fixture) {
				f.write("assets.toml", fmt.Sprintf("[tombstones]\n%q = { file = 'b/z.txt' }\n", asset.NewID()))
				f.settle()
				f.remove("b/assets.toml")
				f.write("b/z.txt", "edited")
				f.Ask = func(question identity.Question) (string, error) { return question.Candidates[0], nil }
			},
			want: map[string]string{"b/z.txt": "b/z.txt"},
		},
		"move undone in the sidecar alone": {
			act: func(f *fixture) {
				committed := f.read("a/assets.toml")
				f.move("a/x.txt", "a/w.txt")
				f.settle()
				f.write("a/assets.toml", committed)
			},
			want: map[string]string{"a/w.txt": "a/x.txt"},
		},
		"another branch's bytes under another name": {
			act: func(f *fixture) {
				f.write("b/w.txt", f.read("a/x.txt"))
				f.remove("a")
			},
			want: map[string]string{"b/w.txt": ""},
		},
		"another branch's name with other bytes": {
			act: func(f *fixture) {
				f.edit("a", func(file *sidecar.File) { file.Assets = file.Assets[1:] })
				f.write("a/x.txt", "this branch's own")
			},
			want: map[string]string{"a/x.txt": ""},
		},
		"renamed, and copied elsewhere under the old name": {
			act: func(f *fixture) {
				f.write("b/x.txt", f.read("a/x.txt"))
				f.move("a/x.txt", "a/w.txt")
			},
			asks: "cook mv a/x.txt a/w.txt",
		},
		"swapped, and later moved in a fresh clone": {
			act: func(f *fixture) {
				x, y := f.read("a/x.txt"), f.read("a/y.txt")
				f.write("a/x.txt", y)
				f.write("a/y.txt", x)
				f.settle()
				f.forget()
				f.move("a/x.txt", "b/x.txt")
				f.move("a/y.txt", "b/y.txt")
			},
			asks: "cook mv a/x.txt b/x.txt",
		},
		"backed up, moved and edited": {
			act: func(f *fixture) {
				f.move("a/x.txt", "old/backup.txt")
				f.write("b/x.txt", "edited")
			},
			asks: "cook mv a/x.txt b/x.txt",
		},
		"names shifted along": {
			act: func(f *fixture) {
				f.move("a/y.txt", "a/z.txt")
				f.move("a/x.txt", "a/y.txt")
			},
			asks: "cook mv a/x.txt a/z.txt",
		},
		"a new copy of the template that a deleted file began as": {
			act: func(f *fixture) {
				f.write("template.txt", f.read("a/x.txt"))
				f.write("a/x.txt", "edited")
				f.settle()
				f.remove("a/x.txt")
				f.write("b/w.txt", f.read("template.txt"))
			},
			asks: "cook rm --missing a/x.txt",
		},
		"a deleted file's bytes at another path": {
			act: func(f *fixture) {
				text := f.read("a/x.txt")
				f.remove("a/x.txt")
				f.settle()
				f.write("a/w.txt", text)
			},
			want: map[string]string{"a/w.txt": ""},
		},
		"an earlier version restored": {
			act: func(f *fixture) {
				text := f.read("a/x.txt")
				f.write("a/x.txt", "edited")
				f.settle()
				f.remove("a/x.txt")
				f.settle()
				f.write("a/x.txt", text)
			},
			want: map[string]string{"a/x.txt": "a/x.txt"},
		},
		"edited here, deleted on a merged branch, and kept": {
			act: func(f *fixture) {
				f.write("a/x.txt", "edited")
				f.settle()
				f.edit("a", func(file *sidecar.File) { file.Assets, file.Tombstones = file.Assets[1:], file.Assets[:1] })
			},
			want: map[string]string{"a/x.txt": "a/x.txt"},
		},
		"moved here, and deleted on a merged branch": {
			act: func(f *fixture) {
				deleted := strings.Replace(f.read("b/assets.toml"), "[assets]", "", 1)
				deleted = regexp.MustCompile(`"z.txt" = \{ uuid = ("[^"]*")`).ReplaceAllString(deleted, "[tombstones]\n$1 = { file = 'z.txt'")
				f.move("b/z.txt", "a/w.txt")
				f.settle()
				f.write("b/assets.toml", deleted)
			},
			want: map[string]string{"a/w.txt": "b/z.txt"},
		},
		"a tombstone's uuid pasted onto another file": {
			act: func(f *fixture) {
				gone := f.settle().ids["a/x.txt"]
				f.remove("a/x.txt")
				f.settle()
				f.edit("b", func(file *sidecar.File) { file.Assets[0].ID = gone })
			},
			asks: `assets/b/assets.toml:5: "z.txt" has a uuid of the deleted "x.txt", whose tombstone is at assets/a/assets.toml:8`,
		},
		"copy of an ignored folder": {
			act: func(f *fixture) {
				f.ignore("a")
				f.settle()
				f.copyFolder("a", "c")
			},
			want: map[string]string{"c/x.txt": ""},
		},
		"file taken out of an ignored backup": {
			act: func(f *fixture) {
				f.ignore("c")
				f.copyFolder("a", "c")
				f.settle()
				f.move("c/x.txt", "b/x.txt")
			},
			want: map[string]string{"a/x.txt": "a/x.txt", "b/x.txt": ""},
		},
		"file taken out of an ignored folder": {
			act: func(f *fixture) {
				f.ignore("a")
				f.settle()
				f.move("a/x.txt", "b/x.txt")
			},
			want: map[string]string{"b/x.txt": "a/x.txt"},
		},
		"moved while it is an LFS pointer": {
			act: func(f *fixture) {
				text := f.read("a/x.txt")
				f.remove("a/x.txt")
				f.write("b/w.txt", "version https://git-lfs.github.com/spec/v1\n")
				f.settle()
				f.write("b/w.txt", text)
			},
			want: map[string]string{"b/w.txt": "a/x.txt"},
		},
		"edited, then absent while watching, then moved": {
			act: func(f *fixture) {
				f.KeepMissing = true
				f.write("a/x.txt", "edited")
				f.settle()
				f.remove("a/x.txt")
				if result := f.settle(); len(result.Missing()) != 1 || strings.Contains(f.read("a/assets.toml"), "tombstones") {
					f.Fatal("watching buried a file")
				}
				f.write("b/w.txt", "edited")
			},
			want: map[string]string{"b/w.txt": "a/x.txt"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "a/x.txt", "a/y.txt", "b/z.txt")
			before := f.settle()
			test.act(f)
			if test.asks != "" {
				f.asks(test.asks)
				return
			}
			expectIDs(t, before, f.settle(), test.want)
			files := f.files()
			f.forget()
			expectIDs(t, before, f.settle(), test.want)
			f.expectFiles(files)
		})
	}
}

// TestAliasFollowsARenameOnAThirdBranch has a file that two branches minted, and
// that a branch of the one with the higher id has moved.
func TestAliasFollowsARenameOnAThirdBranch(t *testing.T) {
	f := newFixture(t, "b/x.txt")
	higher, lower := f.settle().ids["b/x.txt"], asset.ID{15: 1}
	f.write("a/assets.toml", fmt.Sprintf("[assets]\n\"x.txt\" = { uuid = %q, aliases = [%q] }\n", lower, higher))
	result := f.settle()
	folder, place := result.tree.Find("b/x.txt")
	if aliases := result.Folders[folder.Index].Details(place).Aliases; result.ids["b/x.txt"] != lower || !slices.Equal(aliases, []asset.ID{higher}) {
		t.Errorf("the id is %s with the aliases %v", result.ids["b/x.txt"], aliases)
	}
}

func TestMergeOfTwoFilesAtOnePath(t *testing.T) {
	texts, ids := []string{"ours", "theirs"}, []asset.ID{{15: 1}, {15: 2}}
	side := func(i int) []byte {
		return fmt.Appendf(nil, "[assets]\n\"x.txt\" = { uuid = %q, hash = %q }\n", ids[i], sidecar.Short(asset.Sum([]byte(texts[i]))))
	}
	merged, _, err := sidecar.Merge(sidecar.Sides{Ours: side(0), Theirs: side(1)})
	for stays := range texts {
		for _, other := range []string{"", "a/y.txt", "b/x.txt"} {
			f := newFixture(t)
			f.check(err)
			f.write("a/assets.toml", string(merged))
			f.write("a/x.txt", texts[stays])
			want := map[string]asset.ID{"a/x.txt": ids[0]}
			if other != "" {
				f.write(other, texts[1-stays])
				want = map[string]asset.ID{"a/x.txt": ids[stays], other: ids[1-stays]}
			}
			got, text := f.settle().ids, f.read("a/assets.toml")
			if !maps.Equal(got, want) || strings.Contains(text, "earlier") || strings.Contains(text, "aliases") != (other == "") {
				t.Errorf("got %v, want %v, from:\n%s", got, want, text)
			}
		}
	}
}

func TestSidecarEditedDuringABuildIsKept(t *testing.T) {
	f := newFixture(t, "x.txt")
	f.settle()
	f.move("x.txt", "y.txt")
	f.write("y.txt", "edited")
	f.Ask = func(question identity.Question) (string, error) {
		f.write("assets.toml", f.read("assets.toml")+"# just saved\n")
		return question.Candidates[0], nil
	}
	if _, err := f.try(); !errors.Is(err, scan.ErrChanged) || !strings.Contains(f.read("assets.toml"), "just saved") {
		t.Errorf("got %v and:\n%s", err, f.read("assets.toml"))
	}
}

// TestKilledAtEveryOperation has two folders that trade files, which no single
// order of two writes could do safely.
func TestKilledAtEveryOperation(t *testing.T) {
	f := newFixture(t, "a/x.txt", "b/y.txt", "b/gone.png", "c/z.txt")
	before := f.settle()
	f.copyFolder("c", "copy")
	f.move("a/x.txt", "b/x.txt")
	f.move("b/y.txt", "a/y.txt")
	f.remove("b/gone.png")
	start := f.files()
	for operations, killed := 0, true; killed; operations++ {
		f.remove(".")
		for name, text := range start {
			f.write(name, text)
		}
		f.forget()
		killed = f.killedAfter(operations, func() { _, _ = f.try() })
		after := f.settle()
		expectIDs(t, before, after, map[string]string{"b/x.txt": "a/x.txt", "a/y.txt": "b/y.txt", "c/z.txt": "c/z.txt", "copy/z.txt": ""})
		if _, buried := after.TombstoneOf(before.ids["b/gone.png"]); !buried || len(f.files()) != 8 {
			t.Fatalf("killed after %d operations, it left %q", operations, f.files())
		}
	}
}

func TestUnchangedFoldersAreNotRead(t *testing.T) {
	f := newFixture(t, "a/x.txt", "b/y.txt")
	before := f.settle()
	f.write("a/new.txt", "new")
	tree, err := scan.Scan(t.Context(), f.Project, f.Scan)
	f.check(err)
	// Reading it now would be noticed.
	f.check(os.Remove(f.place("b/assets.toml")))
	catalog, err := identity.Settle(tree, f.Options)
	f.check(err)
	if id := catalog.Folders[tree.Folder("b").Index].IDs[0]; id != before.ids["b/y.txt"] {
		t.Errorf("b/y.txt has %s", id)
	}
}

// BenchmarkSettle times the step alone, on 100,000 sources in 1,000 folders.
func BenchmarkSettle(b *testing.B) {
	f := newFixture(b)
	f.Scan.Pool = work.NewPool(2)
	for i := range 100_000 {
		f.write(fmt.Sprintf("folder%03d/file%05d.txt", i/100, i), fmt.Sprint(i))
	}
	f.check(os.MkdirAll(f.Project.StatePath(""), 0o777))
	count := 0
	for _, test := range []struct {
		name   string
		change func()
	}{
		{"first", func() {
			for i := range 1000 {
				f.remove(fmt.Sprintf("folder%03d/assets.toml", i))
			}
			f.remove("../.cook/identity")
		}},
		{"clone", func() { f.remove("../.cook/identity") }},
		{"nothing", func() {}},
		{"edit", func() { f.write("folder500/file50000.txt", fmt.Sprint("edit", count)) }},
		{"add", func() { f.write(fmt.Sprintf("folder500/new%d.txt", count), fmt.Sprint("new", count)) }},
	} {
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				count++
				test.change()
				tree, err := scan.Scan(b.Context(), f.Project, f.Scan)
				f.check(err)
				b.StartTimer()
				_, err = identity.Settle(tree, f.Options)
				f.check(err)
			}
		})
	}
}

func TestACookerLeavesAloneAKindThatItDoesNotKnow(t *testing.T) {
	f := newFixture(t, "a/menu.png", "a/b.txt")
	id, texture := f.settle().ids["a/menu.png"], f.Scan.Types[".png"]
	f.move("a/menu.png", "c/title.png")
	before := f.files()
	delete(f.Scan.Types, ".png")
	f.settle()
	f.expectFiles(before)
	f.Scan.Types[".png"] = texture
	if f.settle().ids["c/title.png"] != id {
		t.Error("the cooker that knows the kind did not follow the move")
	}
}
