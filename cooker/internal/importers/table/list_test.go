package table_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/galley/galley/formats/table"
)

func quote(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }

func merge(t *testing.T, base *cooked, patches ...*cooked) table.Linked {
	t.Helper()
	var linked []table.Linked
	for _, patch := range patches {
		linked = append(linked, patch.Linked)
	}
	data, refs, err := table.Merge(base.Linked, linked, nil)
	view, _ := table.Open(data)
	if err != nil || view.Validate() != nil {
		t.Fatal(err, view.Validate())
	}
	return table.Linked{Table: view, Refs: refs}
}

func firstList(t table.Linked) string {
	column := t.ColumnAt(1)
	return strings.Join(slices.Collect(column.Items(0)), "/")
}

func TestListsAsPeopleTypeThem(t *testing.T) {
	for want, cells := range map[string][]string{
		"a/b/c": {
			"a b c", " a  b\u00a0c ", "a,b,c", "a, b, c,", "a; b; c", "a | b | c", "a\nb\r\nc\n", "a、b，c", "• a\n• b\n• c",
			`["a", "b", "c"]`, "['a', 'b', 'c']", "[a b c]", "“a” “b” c", "a,,b,c",
		},
		"fire ball/heal": {"fire ball, heal", "fire  ball\nheal", `"fire ball" heal`, "['fire ball', 'heal']", "“fire ball” heal"},
		"fire ball":      {"fire ball,", `"fire ball"`},
		"-1/+2/-1":       {"-1 +2 -1", "'-1, +2, -1"},
		`o'neil/5"/#f00`: {`o'neil 5" #f00`},
		"":               {"[]", ","},
	} {
		for _, cell := range cells {
			if got := firstList(mustCook(t, "id,v\nk,"+quote(cell)+"\n", nil, "v=list").Linked); got != want {
				t.Errorf("%q gives %q, want %q", cell, got, want)
			}
		}
	}
	if got := firstList(mustCook(t, "id;v\nk;ice storm\nl;fire ball, heal\n", nil, "v=list").Linked); got != "ice storm" {
		t.Errorf("in a column of phrases, one alone gives %q", got)
	}
}

func TestAListReadsAsText(t *testing.T) {
	column := mustCook(t, "id;v\nk;soldier, archer\n", nil, "v=list").ColumnAt(1)
	if column.Type != table.Text || !column.List || column.Text(0) != "soldier archer" {
		t.Errorf("%s %q", column.Type, column.Text(0))
	}
}

const barracks = "id,v,hp,model\nk,soldier archer,5,a.glb\nl,\"\"\"dark knight\"\"\",6,\n"

func TestPatchesOfAList(t *testing.T) {
	base := mustCook(t, barracks, nil, "v=list")
	for _, test := range []struct{ first, second, want string }{
		{"soldier archer knight", "soldier archer scout", "soldier/archer/knight/scout"},
		{"soldier archer, knight", "'+scout", "soldier/archer/knight/scout"},
		{"+knight -archer", "+knight, +scout", "soldier/knight/scout"},
		{"soldier", "soldier archer scout", "soldier/scout"},
		{"knight soldier archer", "scout soldier archer", "knight/scout/soldier/archer"},
		{"+knight", "archer soldier", "archer/soldier/knight"},
		{"+knight", "_empty", "knight"},
		{"-archer", "soldier,archer", "soldier"},
		{"-archer", "+archer", "soldier"},
		{"+dark knight", `+"war dog"`, "soldier/archer/dark knight/war dog"},
		{"dark knight", "", "dark knight"},
	} {
		patch := func(cell string) *cooked { return mustCook(t, "id,v\nk,"+quote(cell)+"\n", base) }
		if got := firstList(merge(t, base, patch(test.first), patch(test.second))); got != test.want {
			t.Errorf("%q and %q give %q, want %q", test.first, test.second, got, test.want)
		}
	}
}

func TestListsMeetText(t *testing.T) {
	text, lists := mustCook(t, barracks, nil), mustCook(t, barracks, nil, "v=list")
	overwrite := mustCook(t, "id,v\nk,\"archer,archer; mage\"\n", text)
	merged := merge(t, lists, overwrite)
	if column := merged.ColumnAt(1); column.Text(0) != "archer,archer; mage" || !column.List {
		t.Errorf("a patch of text gives %q", column.Text(0))
	}
	if got := firstList(merge(t, lists, overwrite, mustCook(t, "id,v\nk,+scout\n", lists))); got != "archer/archer/mage/scout" {
		t.Errorf("a list's patch above it gives %q", got)
	}
	declared := mustCook(t, "id,v\nk,+knight\n", text, "v=list")
	if got := firstList(merge(t, text, declared, mustCook(t, "id,v\nk,+scout\n", lists))); got != "soldier/archer/knight/scout" {
		t.Errorf("lists' patches of text give %q", got)
	}
}

func TestAPatchAddsColumnsAndEmptiesCells(t *testing.T) {
	base := mustCook(t, units, nil)
	first := mustCook(t, "id;stone;speed;model;code;flies;likes\nknight;5;_empty;_EMPTY;_empty;_empty;a b\ndragon;;0,5;;;;\nimp;_empty;;;;;\n", base, "stone=integer", "likes=list")
	second := mustCook(t, "id,stone,likes\ndragon,1.5,\nknight,,c\n", base, "likes=list")
	unfilled := mustCook(t, "id,stone\nghost,\n", base)
	if len(first.Warnings) != 0 || !strings.Contains(second.Warnings.Error(), `no column "stone", so the mod adds it`) {
		t.Errorf("the warnings are %v and %v", first.Warnings, second.Warnings)
	}
	const want = "id,hp,speed,flies,code,model,stone,likes\nknight,120,,,,,5,LIKES\ndragon,900,0.5,true,12,units/dragon.glb#clip/Fly,1.5,\nghost,,2,,,,,\nimp,,,,,,,\n"
	for likes, patches := range map[string][]*cooked{"a b c": {first, second, unfilled}, "c a b": {unfilled, second, first}} {
		merged := merge(t, base, patches...)
		if got := export(merged); got != strings.Replace(want, "LIKES", likes, 1) || merged.ColumnAt(6).Type != table.Decimal {
			t.Errorf("got %q, with stone as %s", got, merged.ColumnAt(6).Type)
		}
	}
	// A column that the game has since dropped does not come back.
	if got := export(merge(t, mustCook(t, "id,a\nknight,1\n", nil), mustCook(t, "id,hp\nknight,2\n", base))); got != "id,a\nknight,1\n" {
		t.Errorf("got %q", got)
	}
}

func TestListErrors(t *testing.T) {
	base := mustCook(t, barracks, nil, "v=list")
	for text, want := range map[string]string{
		"id,v\nk,soldier +knight\n": "before only some of its items",
		"id,v\nk,-archr\n":          `does not have; did you mean "archer"?`,
		"id,v\nk,- archer\n":        `has a "-" with no item after it`,
		"id,v\nk,#NAME?\n":          "a spreadsheet's error",
		"id,v\nk,“knight\n":         "never closed",
		"id,modle\nk,a.glb\n":       `did you mean "model"?`,
		"id,remove\nk,yes\n":        `did you mean "_remove"?`,
	} {
		if _, err := cook(text, base); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	if _, err := cook(barracks, nil, "id=list"); err == nil || !strings.Contains(err.Error(), "not list") {
		t.Errorf("a list of keys gave %v", err)
	}
}

// roundTrip wants a list to come back from its export, as a table and as a patch.
func roundTrip(t *testing.T, c *cooked) {
	t.Helper()
	exported := export(c.Linked)
	if again := mustCook(t, exported, nil, "v=list"); !bytes.Equal(again.Data, c.Data) || mustCook(t, exported, c).Rows() != 0 {
		t.Fatalf("%q came back as %q", exported, export(again.Linked))
	}
}

func TestExportRoundTripsAnyList(t *testing.T) {
	item := rapid.StringOfN(rapid.RuneFrom([]rune("a1=+-',;|[]#?“\t\n\" é")), 1, 4, -1)
	for seed := range 1000 {
		builder, _ := table.NewBuilder([]table.Heading{{Name: "id"}, {Name: "v", List: true}}, 1)
		builder.Set(0, 0, table.Cell{Filled: true, Text: "k"})
		builder.Set(0, 1, table.Cell{Filled: true, Text: table.JoinItems(rapid.SliceOfN(item, 1, 3).Example(seed))})
		c := new(cooked)
		c.Data, _ = builder.Encode()
		c.Table, _ = table.Open(c.Data)
		roundTrip(t, c)
	}
}

func FuzzList(f *testing.F) {
	base := mustCook(f, barracks, nil, "v=list")
	f.Add(`['a b', "c"], +d | “e”`)
	f.Add("+knight -archer")
	f.Fuzz(func(t *testing.T, cell string) {
		text := "id,v\nk," + quote(cell) + "\n"
		if c, err := cook(text, nil, "v=list"); err == nil {
			roundTrip(t, c)
		}
		if patch, err := cook(text, base); err == nil {
			merge(t, base, patch, patch)
		}
	})
}
