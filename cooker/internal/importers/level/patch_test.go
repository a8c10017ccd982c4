package level_test

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	levelimporter "github.com/galley/galley/cooker/internal/importers/level"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/levelpatch"
)

// shipped is a cooked level or patch, linked as if each path's id came from the path.
type shipped struct {
	importer.Result
	refs  []asset.Ref
	paths []string
}

// ship cooks a source, over a base unless that is nil.
func ship(text string, base *shipped) (*shipped, error) {
	source := &importer.Source{Data: []byte(text), Inputs: func(input importer.Input) ([]byte, error) {
		switch {
		case input.Space == importer.Config && base == nil:
			return []byte(components), nil
		case input.Space == importer.Config:
			return []byte("[loot]\ngold = 'int'\nkey = 'entity'"), nil
		case base == nil || input.Space != importer.Base:
			return nil, fs.ErrNotExist
		case input.Name == importer.BaseRefs:
			return blob.Bytes(base.refs), nil
		case input.Name == importer.BasePaths:
			return []byte(strings.Join(base.paths, "\x00")), nil
		}
		return base.Data, nil
	}}
	job, result, err := importertest.Cook(context.Background(), levelimporter.Importer{}, source)
	s := &shipped{Result: result}
	for _, ref := range job.Refs {
		if ref.Path != "" {
			ref.ID = asset.ID{1}.Part(ref.Path)
		}
		s.refs = append(s.refs, asset.Ref{ID: ref.ID, Variant: ref.Use})
		s.paths = append(s.paths, strings.TrimPrefix(ref.Path, "/"))
	}
	return s, err
}

func mustShip(t testing.TB, text string, base *shipped) *shipped {
	t.Helper()
	s, err := ship(text, base)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return s
}

func (s *shipped) level() *level.Level {
	l, _ := level.Open(s.Data)
	return &l
}

func (s *shipped) source() string {
	return string(leveldoc.Source(s.level(), func(slot level.Slot) string { return s.refs[slot].ID.String() }))
}

func (s *shipped) as(t testing.TB, id string) levelpatch.Mod {
	t.Helper()
	patch, err := levelpatch.Open(s.Data)
	if err != nil {
		t.Fatal(err, s.Warnings)
	}
	return levelpatch.Mod{Patch: patch, Refs: s.refs, ID: id}
}

// merge returns the merged level, and each edit that missed.
func merge(t testing.TB, base *shipped, mods ...levelpatch.Mod) (merged *shipped, missed []string) {
	t.Helper()
	data, refs, err := levelpatch.Merge(levelpatch.Linked{Level: base.level(), Refs: base.refs}, mods, func(edit table.Edit) {
		if edit.Missed != "" {
			missed = append(missed, edit.Key+"."+edit.Column+": "+edit.Missed)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return &shipped{importer.Result{Data: data}, refs, make([]string, len(refs))}, missed
}

// randomLevel has some of the entities from 1 to 12. Two with one seed differ in about a tenth of their choices.
func randomLevel(seed, variation uint64) string {
	shared, own := rand.New(rand.NewPCG(seed, 0)), rand.New(rand.NewPCG(seed, variation))
	pick := func(choices ...string) string {
		choice := choices[shared.IntN(len(choices))]
		if variation != 0 && own.IntN(10) == 0 {
			choice = choices[own.IntN(len(choices))]
		}
		return choice + "\n"
	}
	text := "[tables]\n" + pick("", "units = 'a.csv'", "units = 'b.csv'") + "[terrain]\nsize = [40, 9]\nnoise = { seed = 1, scale = 6 }\n" +
		pick("", "water = 4", "height = 20", "max_slope = 10") + pick("", "flat = [{ at = [4, 4], radius = 2, blend = 1, height = 6 }]") +
		pick("", "ground = [{ name = 'mud', below = 4, walk = false }, { name = 'grass', texture = 'g.png' }]", "ground = [{ name = 'grass', below = 5 }, { name = 'ice' }]",
			"ground = [{ name = 'sand', below = 4 }, { name = 'snow' }]") +
		"[[player]]\n" + pick("", "name = 'A'", "color = '#102030'", "start = [1, 2]") + "[[player]]\n[[entity]]\nid = 99\n"
	for id := 1; id <= 12; id++ {
		entity := fmt.Sprintf("[[entity]]\nid = %d\n", id) + pick("", "name = 'x'", "name = 'y'") + pick("", "model = 'a.glb'", "model = 'b.glb'") +
			pick("", "position = [3.5, 4]", "position = [35, 7, 2]") + pick("", "rotation = [0, 30, 0]", "scale = 2") + pick("", "obstacle = 1", "obstacle = 3") +
			pick("", "unit = 'u'\nowner = 1", "building = 'b'\nowner = 2", "deposit = 'gold'", "deposit = 'wood'\namount = 4") +
			pick("", "light = { type = 'sun' }", "light = { type = 'spot', angle = 9, color = '#ff0080' }") +
			pick("", "solid = {}", "door = {}", "door = { leads_to = 99, label = 'in', sound = 's.wav', push = [1, 2, 3], open = true }", fmt.Sprintf("door.leads_to = %d", id))
		if pick("", "", "", "gone") == "\n" {
			text += entity
		}
	}
	return text
}

// sortedSource is the level's source, whatever the order of its entities.
func sortedSource(s *shipped) []string {
	parts := strings.Split(s.source()+"\n", "[[entity]]")
	slices.Sort(parts)
	return parts
}

func TestAPatchedLevelIsWhatItsSourceCooksTo(t *testing.T) {
	for seed := range uint64(300) {
		base, text := mustShip(t, randomLevel(seed, 0), nil), randomLevel(seed, 1)
		want := mustShip(t, text, nil)
		patch, err := levelpatch.Diff(levelpatch.Linked{Level: base.level(), Refs: base.refs}, levelpatch.Linked{Level: want.level(), Refs: want.refs})
		if err != nil {
			t.Fatal(err)
		}
		got, missed := merge(t, base, levelpatch.Mod{Patch: *patch, Refs: want.refs, ID: "m"})
		if !slices.Equal(sortedSource(got), sortedSource(want)) || missed != nil {
			t.Fatalf("seed %d: missed %q, and got\n%s\nwant\n%s", seed, missed, got.source(), want.source())
		}
		a, b := got.level(), want.level()
		occupied := func(x, y level.Cell) bool {
			return x.WithResource(0) == y.WithResource(0) && (x.Resource() < 0) == (y.Resource() < 0)
		}
		if a.Min != b.Min || a.Max != b.Max || !slices.EqualFunc(a.Cells, b.Cells, occupied) || !slices.Equal(a.Grid.Open, b.Grid.Open) || !slices.Equal(a.Vertices, b.Vertices) {
			t.Fatalf("seed %d: it is baked in another way", seed)
		}
	}
}

// Whatever the mods undo of each other, and however the base has changed, the
// merge is a level that a source could have made.
func TestPatchesThatClashStillMakeALevel(t *testing.T) {
	for seed := range uint64(100) {
		base := mustShip(t, randomLevel(seed, 0), nil)
		var mods []levelpatch.Mod
		for variation := range uint64(4) {
			edited := mustShip(t, randomLevel(seed, 1+variation), nil)
			patch, err := levelpatch.Diff(levelpatch.Linked{Level: base.level(), Refs: base.refs}, levelpatch.Linked{Level: edited.level(), Refs: edited.refs})
			if err != nil {
				t.Fatal(err)
			}
			mods = append(mods, levelpatch.Mod{Patch: *patch, Refs: edited.refs, ID: fmt.Sprint("mod", variation)})
		}
		merged, _ := merge(t, mustShip(t, randomLevel(seed+seed%2, 9), nil), mods...)
		if again := mustShip(t, merged.source(), nil); again.source() != merged.source() || !slices.Equal(again.level().Cells, merged.level().Cells) {
			t.Fatalf("seed %d: another level is cooked from\n%s", seed, merged.source())
		}
	}
}

func TestAnUnchangedCopyChangesNothing(t *testing.T) {
	base := mustShip(t, everything, nil)
	empty := mustShip(t, "patch = true", base)
	for _, text := range []string{everything, base.source(), ""} {
		if patch := mustShip(t, text, base); !patch.Patch || len(patch.Data) != len(empty.Data) || len(patch.Data) > 200 {
			t.Errorf("a patch of %d bytes comes from\n%s", len(patch.Data), text)
		}
	}
	if merged, _ := merge(t, base, empty.as(t, "m")); !bytes.Equal(merged.Data, base.Data) {
		t.Error("an empty patch changes the level's bytes")
	}
}

const (
	addsADoor  = "[[entity]]\nid = 50\nname = '%s'\nobstacle = 1\nposition = [%d.5, 4.5]\ndoor.leads_to = 51\n[[entity]]\nid = 51\nname = '%[1]s exit'\nloot = { key = 2 }\n"
	shortPatch = "patch = true\n[terrain]\nflat = [{ at = [1, 1], radius = 1, blend = 0, height = 9 }]\n[[player]]\n[[player]]\nname = 'New'\n" +
		"[[entity]]\nid = 40\nunit = 'worker'\nowner = 2\ndoor.speed = 4\nloot.key = 70\n[[entity]]\nid = 3\nremove = true\n" +
		"[[entity]]\nid = 2\nunset = ['solid', 'obstacle']\nmodel = 'new.glb'\n[[entity]]\nid = 70\nlight.type = 'point'\n"
)

// leads names the entity that each door leads to, by the door's own name.
func leads(l *level.Level) map[string]string {
	found, doors := map[string]string{}, l.Component("door")
	targets, _ := level.Column[level.Index](l, doors, "leads_to")
	for row, entity := range l.Entities(doors) {
		if targets[row] != level.None {
			found[l.String(l.Names[entity])] = l.String(l.Names[targets[row]])
		}
	}
	return found
}

func TestModsAddTheSameIDInAnyOrder(t *testing.T) {
	base := mustShip(t, everything, nil)
	a := mustShip(t, fmt.Sprintf(addsADoor, "a", 2), base).as(t, "a")
	b := mustShip(t, fmt.Sprintf(addsADoor, "b", 3), base).as(t, "b")
	merged, _ := merge(t, base, a, b)
	if other, _ := merge(t, base, b, a); !bytes.Equal(merged.Data, other.Data) || !slices.Equal(merged.refs, other.refs) {
		t.Error("the order matters")
	}
	l := merged.level()
	if want := []level.EntityID{40, 2, 3, 50, 51, 1887973417910, 1756980406988}; !slices.Equal(l.IDs, want) {
		t.Errorf("ids %v", l.IDs)
	}
	if got := fmt.Sprint(leads(l)); got != "map[:Rock a:a exit b:b exit]" || l.Grid.IsOpen(2, 4) || l.Grid.IsOpen(3, 4) || !base.level().Grid.IsOpen(3, 4) {
		t.Errorf("doors %s, grid %x", got, l.Grid.Open)
	}

	// A mod that was built on b alone still means b's entity, and so does one built on both.
	onB, _ := merge(t, base, b)
	for _, c := range []*shipped{
		mustShip(t, "[[entity]]\nid = 51\nname = 'renamed'", onB),
		mustShip(t, fmt.Sprintf("[[entity]]\nid = %d\nname = 'renamed'", l.IDs[6]), merged),
	} {
		all, _ := merge(t, base, b, a, c.as(t, "c"))
		if got := leads(all.level()); got["b"] != "renamed" || got["a"] != "a exit" {
			t.Errorf("doors %v", got)
		}
		if _, missed := merge(t, base, a, c.as(t, "c")); fmt.Sprint(missed) != "[entity b:51.name: the level has no entity b:51]" {
			t.Errorf("without b: %q", missed)
		}
	}
}

func TestAPatchOutlivesItsBase(t *testing.T) {
	base := mustShip(t, everything, nil)
	adds := mustShip(t, fmt.Sprintf(addsADoor, "a", 2), base).as(t, "a")
	changes := mustShip(t, shortPatch, base).as(t, "b")
	later := mustShip(t, "[terrain]\nsize = [12, 12]\nheight = 2\nflat = [{ at = [0, 0], radius = 99, height = 2 }]\n[[entity]]\nid = 51\nname = 'later'\n[[entity]]\nid = 40", nil)
	merged, missed := merge(t, later, adds, changes)
	l := merged.level()
	if l.IDs[0] != 51 || l.String(l.Names[0]) != "later" || leads(l)["a"] != "a exit" || l.Transforms[2].Translation[1] != 2 {
		t.Errorf("got\n%s", merged.source())
	}
	for _, want := range []string{
		"terrain.heights of b: the terrain now has another size", "player 2.: the level has no player 1", "entity 40.owner: the level has no player 2",
		"entity 40.door.speed: it has no door", "entity 3.: the level has no entity 3", "entity a:51.loot.key: the level has no entity 2",
	} {
		if !slices.Contains(missed, want) {
			t.Errorf("%q is not among %q", want, missed)
		}
	}
}

func TestAShortSourceChangesOnlyWhatItNames(t *testing.T) {
	base := mustShip(t, everything, nil)
	merged, missed := merge(t, base, mustShip(t, shortPatch, base).as(t, "m"))
	l, source := merged.level(), merged.source()
	if !slices.Equal(l.IDs, []level.EntityID{40, 2, 70}) || len(l.Obstacles) != 0 || l.Water != 3 || l.Heightfield().Values[11] != 58982 || missed != nil {
		t.Errorf("missed %q, and got\n%s", missed, source)
	}
	for _, want := range []string{`label = "in", leads_to = 2`, "speed = 4", "unit = \"worker\"\nowner = 2", "loot = { gold = 0, key = 70 }", `name = "Rock"`, `name = "New"`, "start = [1, 2]"} {
		if !strings.Contains(source, want) {
			t.Errorf("no %s in\n%s", want, source)
		}
	}
	if strings.Contains(source, "solid") || len(merged.refs) != 5 {
		t.Errorf("%d references in\n%s", len(merged.refs), source)
	}
}

func TestWhatCannotBeAPatch(t *testing.T) {
	base := mustShip(t, everything, nil)
	for text, want := range map[string]string{
		"patch = false": "",
		strings.Replace(everything, "[9, 7]", "[9, 8]", 1): "its terrain has another size",
		"[terrain]\nsize = [9, 7]":                         "it has fewer players",
		"[terrain]\nsize = [9, 7]\n[[player]]":             "it keeps little of the terrain and the entities",
	} {
		got := mustShip(t, text, base)
		if got.Patch || (want == "") != (got.Warnings == nil) || !strings.Contains(fmt.Sprint(got.Warnings), want) {
			t.Errorf("%s: patch %t, warnings %v", text, got.Patch, got.Warnings)
		}
	}
	for text, want := range map[string]string{
		"patch = true\nterrain.size = [3, 3]":           "line 2: a patch cannot change the terrain's size",
		"[[entity]]\nid = '3'\nremove = true":           "with no quotes",
		"[[entity]]\nremove = true":                     `line 1: this entity has no "id"`,
		"patch = 'yes'":                                 `line 1: "patch" must be true or false`,
		"[[entity]]\nid = 8\nremove = true":             "line 1: the base's level has no entity 8",
		"[[entity]]\nid = 2\nremove = true":             `"leads_to" names entity 2, and no entity has that id`,
		"[[entity]]\nid = 2\nunset = ['obstacel']":      `line 3: unknown key "obstacel"`,
		"[[entity]]\nid = 2\nunset = 'obstacle'":        `line 3: "unset" must be a list of keys`,
		"[[entity]]\nid = 3\nunit = 'a'\ndeposit = 'b'": "line 4: an entity cannot be both",
		"[[entity]]\nid = 3\n[[entity]]\nid = 3":        "line 3: the entity on line 1 already has id 3",
	} {
		if _, err := ship(text, base); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := ship("patch = true", nil); err == nil || !strings.Contains(err.Error(), "no level for it to change") {
		t.Errorf("a patch of nothing: %v", err)
	}
}

// usePatch does all that a valid patch and a valid level promise is safe.
func usePatch(t testing.TB, baseData, patchData []byte) bool {
	base, err := level.Open(blob.Clone(baseData))
	patch, patchErr := levelpatch.Open(blob.Clone(patchData))
	if err != nil || patchErr != nil || base.Validate() != nil || patch.Validate() != nil {
		return false
	}
	refs := slices.Repeat([]asset.Ref{{ID: asset.ID{1}}}, 8)
	mods := []levelpatch.Mod{{Patch: patch, Refs: refs, ID: "a"}, {Patch: patch, Refs: refs, ID: "b"}}
	data, _, err := levelpatch.Merge(levelpatch.Linked{Level: &base, Refs: refs}, mods, func(edit table.Edit) {
		if edit.Patch < 0 || edit.Patch >= len(mods) {
			t.Errorf("an edit of patch %d", edit.Patch)
		}
	})
	if err == nil && !use(data) {
		t.Error("the merged level is not valid")
	}
	return err == nil
}

func TestDamagedPatchesAreRefusedOrHarmless(t *testing.T) {
	base := mustShip(t, everything, nil)
	patch := mustShip(t, shortPatch, base).Data
	if !usePatch(t, base.Data, patch) {
		t.Fatal("a whole patch is refused")
	}
	for i := range patch {
		if usePatch(t, base.Data, patch[:i]) {
			t.Errorf("a prefix of %d bytes is accepted", i)
		}
		for _, bit := range []byte{1, 2, 4, 128} {
			damaged := slices.Clone(patch)
			damaged[i] ^= bit
			usePatch(t, base.Data, damaged)
		}
	}
}

func FuzzMerge(f *testing.F) {
	base := mustShip(f, everything, nil)
	f.Add(base.Data, mustShip(f, shortPatch, base).Data)
	f.Fuzz(func(t *testing.T, base, patch []byte) { usePatch(t, base, patch) })
}

func FuzzCookOverABase(f *testing.F) {
	base := mustShip(f, everything, nil)
	f.Add(everything)
	f.Add(shortPatch)
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := ship(text, base); err == nil && got.Patch {
			if _, missed := merge(t, base, got.as(t, "m")); missed != nil {
				t.Errorf("on its own base, a patch misses %q", missed)
			}
		}
	})
}

func BenchmarkMerge(b *testing.B) {
	skirmish, err := os.ReadFile("../../../../assets/levels/skirmish.level.toml")
	if err != nil {
		b.Fatal(err)
	}
	base := mustShip(b, string(skirmish), nil)
	for name, text := range map[string]string{"entity": "[[entity]]\nid = 9000\nobstacle = 1", "terrain": "patch = true\nterrain.water = 5"} {
		mods := []levelpatch.Mod{mustShip(b, text, base).as(b, "m")}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, _, err := levelpatch.Merge(levelpatch.Linked{Level: base.level(), Refs: base.refs}, mods, nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func TestLongNamesThatManyChangesShareAreRefused(t *testing.T) {
	base := mustShip(t, "terrain.size = [2, 2]", nil)
	var source strings.Builder
	for id := range 40_000 {
		fmt.Fprintf(&source, "[[entity]]\nid = %d\n", id+1)
	}
	mod := mustShip(t, source.String(), base).as(t, strings.Repeat("m", 4096))
	if _, _, err := levelpatch.Merge(levelpatch.Linked{Level: base.level()}, []levelpatch.Mod{mod}, nil); err == nil {
		t.Error("it was merged")
	}
}
