package leveldoc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

const village = `# A village.
version = 1

# Everything below is the square.

# The well.
[[entity]]
  position = [ 1.0, 2.0 ]   # by the gate
  id = 7
  # Old stone.
  model = 'props/well.glb'
  chest.gold = 5
  name = "Well"
  chest.open = true

[[ entity ]] # a lamp
id = 9

[entity.light] # warm
type = "point"
range = 4 # metres

[entity.chest]
gold = 1

[[player]]
name = "Blue"

[[entity]]
id = 3
owner = 1
unit = "worker"`

func schema(t testing.TB) leveldoc.Schema {
	t.Helper()
	parsed, err := leveldoc.ParseSchema([]byte("[chest]\ngold = \"int\"\nopen = \"bool\"\n"))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func parse(t testing.TB, text string) *leveldoc.Document {
	t.Helper()
	doc, err := leveldoc.Parse([]byte(text), schema(t))
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return doc
}

func apply(t *testing.T, doc *leveldoc.Document, changes []leveldoc.Change) {
	t.Helper()
	if err := doc.Apply(changes); err != nil {
		t.Fatalf("%v: %+v", err, changes)
	}
}

func ExampleDocument_Changes() {
	doc, err := leveldoc.Parse([]byte("[[entity]]\nid = 1\nposition = [4, 5] # by the gate\n"), nil)
	if err != nil {
		panic(err)
	}
	moved := *doc.Entity(1)
	moved.Position[0], moved.Name = 6.5, "Well"
	if err := doc.Apply(doc.Changes(&moved)); err != nil {
		panic(err)
	}
	fmt.Print(string(doc.Bytes()))
	// Output:
	// [[entity]]
	// id = 1
	// position = [6.5, 5] # by the gate
	// name = "Well"
}

func TestEditsKeepCommentsAndNeighbours(t *testing.T) {
	doc := parse(t, village)
	lamp := *doc.Entity(9)
	lamp.Light, lamp.Obstacle = &level.Lamp{Type: level.Sun, Intensity: 2}, 1
	apply(t, doc, slices.Concat(doc.Removal(7), doc.Changes(&lamp), doc.Changes(&leveldoc.Entity{ID: doc.NextID(), Name: "a \"b\"\n"})))
	want := village[:strings.Index(village, "\n# The well")] + `
[[ entity ]] # a lamp
id = 9
obstacle = 1

# warm
light = { type = "sun", color = "#000000", intensity = 2 } # metres
` + village[strings.Index(village, "\n[entity.chest]"):] + "\n\n[[entity]]\nid = 10\nname = \"a \\\"b\\\"\\u000A\"\n"
	if got := string(doc.Bytes()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// edit is an entity as it should become, which is nil to remove it.
type edit struct {
	id     level.EntityID
	entity *leveldoc.Entity
}

func (e edit) changes(doc *leveldoc.Document) []leveldoc.Change {
	if e.entity == nil {
		return doc.Removal(e.id)
	}
	return doc.Changes(e.entity)
}

func randomEdit(random *rand.Rand, doc *leveldoc.Document) edit {
	e := leveldoc.Entity{ID: level.EntityID(1 + random.IntN(10))}
	if old := doc.Entity(e.ID); old != nil {
		e = *old
	}
	switch random.IntN(7) {
	case 0:
		return edit{id: e.ID}
	case 1:
		e.Position, e.OnGround = vec.Vec3{random.Float32() * 1e5, 0, -random.Float32() / 1e6}, random.IntN(2) == 0
	case 2:
		e.Light = []*level.Lamp{nil, {Type: level.Spot, Angle: 20, Color: level.Color{1, 2, 3, 255}}}[random.IntN(2)]
	case 3:
		gold := leveldoc.Value{FieldSpec: leveldoc.FieldSpec{Name: "gold", Type: level.IntField}, Int: random.Int64N(9)}
		e.Custom = [][]leveldoc.Custom{nil, {{Name: "chest", Values: []leveldoc.Value{gold}}}}[random.IntN(2)]
	case 4:
		e.Class, e.Type = level.Class(random.IntN(3)), "hall"
	case 5:
		e.Name, e.Model.Name = []string{"", "é # x"}[random.IntN(2)], ""
	default:
		e.Euler, e.Scale = vec.Vec3{1: float32(random.IntN(2))}, vec.Vec3{2, 2, float32(1 + random.IntN(2))}
	}
	return edit{e.ID, &e}
}

func TestUndoAndRedoGiveBackTheSameBytes(t *testing.T) {
	for seed, text := range slices.Repeat([]string{village, "\ufeff" + strings.ReplaceAll(village, "\n", "\r\n") + "\r\n# end", "version = 1", ""}, 8) {
		doc, random := parse(t, text), rand.New(rand.NewPCG(uint64(seed), 0))
		texts := []string{text}
		var history [][]leveldoc.Change
		for range 25 {
			changes := randomEdit(random, doc).changes(doc)
			apply(t, doc, changes)
			history, texts = append(history, changes), append(texts, string(doc.Bytes()))
			checkText(t, doc)
		}
		for i, changes := range slices.Backward(history) {
			apply(t, doc, leveldoc.Undo(changes))
			if string(doc.Bytes()) != texts[i] {
				t.Fatalf("seed %d: undoing step %d gives\n%s\nwant\n%s", seed, i, doc.Bytes(), texts[i])
			}
		}
		for i, changes := range history {
			apply(t, doc, changes)
			if string(doc.Bytes()) != texts[i+1] {
				t.Fatalf("seed %d: redoing step %d gives\n%s\nwant\n%s", seed, i, doc.Bytes(), texts[i+1])
			}
		}
	}
}

// checkText has another TOML reader accept the text, which must say what the document holds.
func checkText(t *testing.T, doc *leveldoc.Document) {
	t.Helper()
	text := string(doc.Bytes())
	var other struct{ Entity []struct{ ID level.EntityID } }
	if _, err := toml.Decode(text, &other); err != nil || len(other.Entity) != len(slices.Collect(doc.Entities())) {
		t.Fatalf("%v\n%s", err, text)
	}
	for e := range parse(t, text).Entities() {
		if changes := doc.Changes(e); changes != nil {
			t.Fatalf("the text differs from the document by %+v", changes)
		}
	}
	if strings.Contains(text, "\r") && strings.Count(text, "\r\n") != strings.Count(text, "\n") {
		t.Fatalf("line ends are mixed in %q", text)
	}
}

func TestABadChangeChangesNothing(t *testing.T) {
	doc := parse(t, village)
	for name, bad := range map[string][]leveldoc.Change{
		"stale":     {{ID: 3, Component: "owner", Before: "owner = 2\n"}},
		"owner":     doc.Changes(&leveldoc.Entity{ID: 50, Owner: 2}),
		"zero id":   doc.Changes(&leveldoc.Entity{}),
		"other id":  {{ID: 9, Component: "id", Before: "id = 9\n", After: "id = 7\n"}},
		"no header": {{ID: 50, Component: "id", After: "id = 50\n"}},
		"smuggled":  {{ID: 3, Component: "name", After: "[[player]]\n"}},
		"syntax":    {{ID: 3, Component: "name", After: "name = \n"}},
	} {
		if err := doc.Apply(append(doc.Removal(7), bad...)); err == nil || string(doc.Bytes()) != village || doc.Entity(7) == nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	const entity = "[[entity]]\nid = 1\n"
	for text, want := range map[string]string{
		"version = 2\nnovelty = 1":                     "line 1: the level has version 2",
		"\n[terain]":                                   `line 2: unknown key "terain" in a level; did you mean "terrain"?`,
		"[terrain]\nheight = 3":                        "line 1: the terrain needs a size",
		"[terrain]\nsize = [4096, 8]":                  `line 2: "size" must be a whole number from 1 to 2048`,
		"[terrain]\nsize = [1, 1]\nheights = [[0, 0]]": `line 3: "heights" must have 2 rows`,
		"[terrain]\nheightmap = 'a'\nnoise = {}":       "line 1: the terrain takes only one",
		"[player]\nname = 'a'":                         "line 1: \"player\" must be a list",
		"[entity]\nid = 1":                             "line 1: write each entity under an [[entity]]",
		"[[entity]]\nname = 'a'":                       `line 1: this entity has no "id"`,
		entity + entity:                                "line 3: the entity on line 1 already has id 1",
		entity + "id = 2":                              `line 3: "id" is already set, on line 2`,
		entity + "postion = [1, 2]":                    `did you mean "position"?`,
		entity + "position = [\n1,\nnan]":              `line 5: "position" must be a number`,
		entity + "position = [1,5, 2,5]":               `line 3: "position" must be [x, y, z]`,
		entity + "scale = 0":                           "line 3: a scale cannot be zero",
		entity + "rotation = [0, 0, 0, 0]":             "line 3: a quaternion cannot be zero",
		entity + "owner = 1":                           "line 1: the owner is player 1, and the level has 0",
		entity + "unit = 'a'\nbuilding = 'b'":          "line 4: an entity cannot be both",
		entity + "light = { type = 'son' }":            `line 3: "type" cannot be "son"; did you mean "sun"?`,
		entity + "chest = { gold = 1.5 }":              `line 3: "gold" must be a whole number`,
		entity + "chest = { glod = 1 }":                `line 3: unknown key "glod" in chest; did you mean "gold"?`,
		entity + "name =\u00a0'a'":                     "non-breaking space",
		"version = 1\r[terrain]":                       "LF or CRLF",
		entity + "obstacle = '1'":                      "with no quotes",
		entity + "name = “a”":                          "use straight quotes",
		entity + `model = "props\oak.glb"`:             "write paths with forward slashes",
		entity + `model = "props\tree.glb"`:            "write paths with forward slashes",
		entity + "name = 'caf\xe9'":                    "line 3 is not UTF-8",
		entity + "<<<<<<< HEAD":                        "line 3: ",
		entity + "x = " + strings.Repeat("[", 20000):   "line 3: ",
	} {
		if _, err := leveldoc.Parse([]byte(text), schema(t)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q\ngives %v\nwant  %s", text, err, want)
		}
	}
}

func TestEulerAnglesTurnYawLast(t *testing.T) {
	e := leveldoc.Entity{Euler: vec.Vec3{-30, 90, 45}}
	got := e.Transform(&level.Heightfield{}).Rotation.Rotate(vec.Vec3{0, 0, -1})
	if want := (vec.Vec3{-0.8660254, -0.5, 0}); got.Sub(want).Length() > 1e-5 {
		t.Errorf("-Z turns to %v, want %v", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(village)
	f.Add("[terrain]\nsize = [2, 1]\nnoise = { seed = 1 }\n[[terrain.flat]]\nat = [1, 1]\nradius = 1\nheight = 2\n[[terrain.ground]]\nname = 'a'\n[tables]\na = 'b'")
	components := schema(f)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := leveldoc.Parse([]byte(text), components)
		if err != nil || strings.HasPrefix(text, "\xff") || strings.HasPrefix(text, "\xfe") {
			return
		}
		if doc.Terrain != nil && doc.Terrain.Width*doc.Terrain.Depth < 1000 {
			_, _ = doc.Terrain.Heightfield(nil)
		}
		for e := range doc.Entities() {
			removal := doc.Removal(e.ID)
			apply(t, doc, removal)
			apply(t, doc, leveldoc.Undo(removal))
		}
		if got := string(doc.Bytes()); got != text {
			t.Errorf("got %q", got)
		}
	})
}

func TestTheOpeningCommentOutlivesTheFirstEntity(t *testing.T) {
	doc := parse(t, "# A licence.\n[[entity]]\nid = 1\n")
	apply(t, doc, doc.Removal(1))
	if string(doc.Bytes()) != "# A licence.\n" {
		t.Errorf("got %q", doc.Bytes())
	}
}

func TestNoEditOfAKeyLosesAComment(t *testing.T) {
	const text = `[[entity]]
id = 1
  # faces the door
  rotation = [0, 90, 0] # east
  position = [ # where
    1, # x
    # and then
    2,
  ] # on the ground
  name = "no # comment"
[entity.light] # lamp
# warm
type = "point"
`
	const want = `[[entity]]
id = 1
  # faces the door
  # east
  # where
  # x
  # and then
  position = [3, 4] # on the ground
  name = "b"
# lamp
# warm
`
	for _, newline := range []string{"\n", "\r\n"} {
		doc := parse(t, strings.ReplaceAll(text, "\n", newline))
		e := leveldoc.Entity{ID: 1, Name: "b", Position: vec.Vec3{3, 0, 4}, OnGround: true}
		apply(t, doc, doc.Changes(&e))
		if got := string(doc.Bytes()); got != strings.ReplaceAll(want, "\n", newline) {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		e.Euler[1], e.Position[0] = 5, 6
		apply(t, doc, doc.Changes(&e))
		if got := string(doc.Bytes()); strings.Count(got, "#") != 8 || !strings.Contains(got, "# east"+newline+"rotation = [0, 5, 0]") {
			t.Errorf("a second edit gives\n%s", got)
		}
		apply(t, doc, doc.Removal(1))
		if len(doc.Bytes()) > 0 {
			t.Errorf("a removal leaves %q", doc.Bytes())
		}
	}
}
