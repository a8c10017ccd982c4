package leveldoc_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

// parseOverHamlet reads a source whose base has three entities. The second has a light and a chest.
func parseOverHamlet(t *testing.T, text string) *leveldoc.Document {
	t.Helper()
	var texts blob.Texts
	hamlet := &level.Level{
		Summary: &level.Summary{Slots: 1}, IDs: []level.EntityID{1, 2, 3}, Names: []blob.Text{texts.Add("Well"), {}, {}},
		Transforms: slices.Repeat([]vec.Transform{vec.Identity()}, 3), Models: []level.Slot{0, level.None, 0}, Owners: []uint8{0, 0, 0},
		Lights:     []level.Light{{Entity: 1, Lamp: level.Lamp{Type: level.Point, Range: 4, Color: level.Color{3: 255}}}},
		Components: []level.Component{{Name: texts.Add("chest"), Count: 1, Fields: 1}},
		Fields:     []level.Field{{Name: texts.Add("open"), Type: level.BoolField, Values: 1}}, Words: []uint32{1, 1},
	}
	hamlet.Text = texts
	doc, err := leveldoc.ParseOver([]byte(text), schema(t), &leveldoc.Base{Level: hamlet, Name: func(level.Slot) string { return "well.glb" }})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return doc
}

func entityTexts(doc *leveldoc.Document) (texts []string) {
	for e := range doc.Entities() {
		texts = append(texts, e.Text())
	}
	slices.Sort(texts)
	return texts
}

func TestEditsOfAShortSourceAreWhatItThenSays(t *testing.T) {
	const short = "patch = true\n\n[[entity]]\nid = 2\nlight.intensity = 7 # brighter\n\n[entity.chest]\ngold = 1\n"
	for seed, text := range slices.Repeat([]string{short, "patch = true", strings.ReplaceAll(short, "\n", "\r\n")}, 15) {
		doc, random := parseOverHamlet(t, text), rand.New(rand.NewPCG(uint64(seed), 0))
		before := entityTexts(doc)
		var history []leveldoc.Change
		for range 40 {
			wanted := randomEdit(random, doc)
			changes := wanted.changes(doc)
			apply(t, doc, changes)
			history = append(history, changes...)
			if got := doc.Entity(wanted.id); (got == nil) != (wanted.entity == nil) || got != nil && got.Text() != wanted.entity.Text() {
				t.Fatalf("seed %d: entity %d is not as it was set in\n%s", seed, wanted.id, doc.Bytes())
			}
			if again := parseOverHamlet(t, string(doc.Bytes())); !slices.Equal(entityTexts(again), entityTexts(doc)) {
				t.Fatalf("seed %d: the text says %q, and the document %q:\n%s", seed, entityTexts(again), entityTexts(doc), doc.Bytes())
			}
		}
		apply(t, doc, leveldoc.Undo(history))
		if string(doc.Bytes()) != text || !slices.Equal(entityTexts(doc), before) {
			t.Fatalf("seed %d: undoing all gives\n%s", seed, doc.Bytes())
		}
	}
}
