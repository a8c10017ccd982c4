package sidecar_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

func id(n byte) asset.ID { return asset.ID{15: n} }

// expand turns U1 into the uuid of id(1), and H into a hash.
func expand(text string) string {
	pairs := []string{`"H"`, `"00000000000000aa"`}
	for n := range byte(10) {
		pairs = append(pairs, fmt.Sprint("U", n), id(n).String())
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func parse(t testing.TB, text string) *sidecar.File {
	t.Helper()
	file, err := sidecar.Parse([]byte(expand(text)))
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return file
}

func render(t testing.TB, file *sidecar.File) string {
	t.Helper()
	data, err := file.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// byHand has every form of entry.
const byHand = `# The file's own comment.

version = 1
folder = 'props'   # here

[defaults.texture] # a default
quality = "best"

[assets]
# About a.
"a.png"={uuid="U1",max_size = 0x10}   # tight
'c d.png' . role = "normal" # dotted
"e.png" = { uuid = "U2", hash = "H" }
"f\u00e9\".csv" = { columns = { "a.b" = "int" }, was = "old # ].csv" }
"g.png" = {
  uuid = "U3", # one
  # two
  mips = false,
}
"h.png" = {}

# About m.
[ assets . "m.glb" ]
  lods = 2

  aliases = [
    "U4", # three
  ]
[assets."m.glb".texture]
max_size = 8

[assets."t.csv".columns] # only this
name = """
text"""

[tombstones]
"U5" = { file = "x/gone.png", hash = "H", scale = 1.0 } # gone
# The end.`

func TestUnchangedFileIsKeptByteForByte(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(expand(byHand))
	for _, text := range []string{expand(byHand), "\ufeff" + expand(byHand), strings.ReplaceAll(expand(byHand), "\n", "\r\n"), utf16} {
		file, err := sidecar.Parse([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		if got := render(t, file); got != text || len(file.Assets) != 8 || file.Assets[3].Settings.String("columns.a.b") != "int" {
			t.Errorf("%+v was written as:\n%s", file.Assets, got)
		}
	}
}

// TestStoredSlipsStillOpen has files that are not quite TOML, and that a release has read.
func TestStoredSlipsStillOpen(t *testing.T) {
	for _, text := range []string{
		"[assets]\r\n\"a\" = { uuid = \"U1\", hash = \"H\" }\r",
		"[assets]\n'a' = { uuid = 'U1', x = \"\"\"\\\\\"\"\"\"\"\" }\n",
		"[assets]\n'a' = { uuid = 'U1' }\n'a'.mips = false\n",
		"\ufeff\ufeffversion = 1\n[assets]\n'a' = { uuid = 'U1' }\n",
	} {
		file := parse(t, text)
		file.Assets[0].Hash = 0xbb
		if again := parse(t, render(t, file)); again.Assets[0].ID != id(1) || again.Assets[0].Hash != 0xbb {
			t.Errorf("%q became %+v", text, again.Assets)
		}
	}
}

func TestEditsChangeOnlyTheirLines(t *testing.T) {
	mint := func(f *sidecar.File) { f.Assets[0].ID, f.Assets[0].Hash = id(1), 0xaa }
	add := func(f *sidecar.File) {
		f.Assets = append(f.Assets, sidecar.Entry{Name: "b.png", ID: id(2), Hash: 0xaa})
	}
	bury := func(f *sidecar.File) { f.Assets, f.Tombstones = f.Assets[1:], f.Assets[:1] }
	for _, test := range []struct {
		text string
		edit func(*sidecar.File)
		want string
	}{
		{"[assets]\n'a.png' = {mips=false} # c", mint, "[assets]\n'a.png' = {uuid = \"U1\", hash = \"H\", mips=false} # c\n"},
		{"[assets]\n'a.png'.mips = false\n", mint, "[assets]\n'a.png'.uuid = \"U1\"\n'a.png'.hash = \"H\"\n'a.png'.mips = false\n"},
		{"[assets.'a.png']\r\nmips = false\r\n", mint, "[assets.'a.png']\r\nuuid = \"U1\"\r\nhash = \"H\"\r\nmips = false\r\n"},
		{"[assets.'a.csv'.columns]\nx = 'int'\n", mint, "[assets.\"a.csv\"]\nuuid = \"U1\"\nhash = \"H\"\n[assets.'a.csv'.columns]\nx = 'int'\n"},
		{"\ufeff[defaults]\nmodel.lods = 1", add, "\ufeff[defaults]\nmodel.lods = 1\n\n[assets]\n\"b.png\" = { uuid = \"U2\", hash = \"H\" }\n"},
		{"[assets]\n'a' = {}\n\n# c\n'c' = {}\n", add, "[assets]\n'a' = {}\n\"b.png\" = { uuid = \"U2\", hash = \"H\" }\n\n# c\n'c' = {}\n"},
		{"[assets]\n# c\n'a' = { uuid = 'U1', x = 1_0 } # d\n", bury, "[assets]\n\n[tombstones]\n# c\n\"U1\" = { file = \"a\", x = 1_0 } # d\n"},
		{"folder = 'a' # c\n", func(f *sidecar.File) { f.Folder = "b" }, "folder = \"b\" # c\n"},
	} {
		file := parse(t, test.text)
		test.edit(file)
		if render(t, file) != expand(test.want) {
			t.Errorf("%q became %q, want %q", test.text, render(t, file), expand(test.want))
		}
	}
}

// editAtRandom changes files as the cooker does, and moves entries between them.
func editAtRandom(random *rand.Rand, files []*sidecar.File) {
	from, to := files[random.IntN(len(files))], files[random.IntN(len(files))]
	lists := []*[]sidecar.Entry{&from.Assets, &from.Assets, &from.Tombstones, &to.Assets, &to.Assets, &to.Tombstones}
	list := lists[random.IntN(3)]
	if len(*list) == 0 {
		return
	}
	i := random.IntN(len(*list))
	entry := &(*list)[i]
	if entry.ID.IsZero() {
		entry.ID, entry.Hash = asset.ID{0: 1, 1: byte(random.Int()), 2: byte(random.Int()), 3: byte(random.Int())}, 7
	}
	value := settings.Value{Name: []string{"mips", "texture.max_size", "columns.name", "columns.a.b"}[random.IntN(4)], Type: settings.Int, Text: fmt.Sprint(random.IntN(9))}
	switch random.IntN(7) {
	case 0:
		entry.Was, entry.Aliases = []string{"a/b\t.png", "c"}[:random.IntN(3)], nil
	case 1:
		entry.RenamePart(fmt.Sprint("clip/", random.IntN(3)), "clip/New \"one\"")
	case 2:
		entry.Settings = entry.Settings.With(value)
	case 3:
		value.Name = "texture." + value.Name
		from.Defaults = from.Defaults.With(value)
	default:
		moved := *entry
		moved.Name = fmt.Sprintf("%c %d.png", 'a'+random.IntN(26), random.Int())
		*list = slices.Delete(slices.Clone(*list), i, i+1)
		list = lists[3+random.IntN(3)]
		*list = append(*list, moved)
	}
}

// TestRandomEditsKeepEveryComment relies on Bytes to fail if its text says
// anything else than the File does.
func TestRandomEditsKeepEveryComment(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		texts := []string{byHand, "\r\n# other\r\ndefaults.model.lods = 1\r\n"}
		for range 8 {
			files := []*sidecar.File{parse(t, texts[0]), parse(t, texts[1])}
			for range 3 {
				editAtRandom(random, files)
			}
			texts = []string{render(t, files[0]), render(t, files[1])}
		}
		for _, comment := range []string{"own comment", "# here", "# a default", "About a", "tight", "dotted", "# one", "# two", "About m", "only this", "# gone", "The end", "# other"} {
			if strings.Count(texts[0]+texts[1], comment) != 1 {
				t.Fatalf("seed %d lost or repeated %q:\n%s\n%s", seed, comment, texts[0], texts[1])
			}
		}
		if strings.Contains(texts[0], "\r") || strings.Count(texts[1], "\r\n") != strings.Count(texts[1], "\n") {
			t.Fatalf("seed %d mixed line ends: %q", seed, texts)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	const plain = "\"a.png\" = { uuid = \"U1\", hash = \"H\" }\n"
	for text, want := range map[string]string{
		"[assets]\n" + plain + "x = \n":                         "line 3",
		"[assets]\n" + plain + plain:                            `line 3: "a.png" already has an entry, on line 2`,
		"[assets]\n" + plain + "[assets.'a.png']\n":             `line 3: "a.png" already has an entry`,
		"[assets]\n'é' = {}\n'e\u0301' = {}\n":                  "line 3",
		"[assets]\n'a' = { uuid = '12' }\n":                     `line 2: "12" is not a uuid`,
		"[assets]\n'a' = { uuid = 'U0' }\n":                     "is not a uuid",
		"[assets]\n'a' = {\nhash = 'xyz' }\n":                   "line 3: hash",
		"[assets.'a']\n\nhash = 'xyz'\n":                        "line 3: hash",
		"[assets]\nbark.png = { role = 'normal' }\n":            `line 2: put the file's name in quotes, as in "bark.png"`,
		"[assets.bark.png]\nrole = 'normal'\n":                  "line 1: put the file's name in quotes",
		"[assets]\n'sub/a.png' = {}\n":                          "each folder has an assets.toml",
		"[assets]\n'a.png' = 'normal'\n":                        "line 2: \"a.png\" must be a table",
		"[assets]\n'a.png' = { was = ['../x'] }\n":              "leads outside",
		"[[assets]]\nname = 'a'\n":                              "must be a table",
		"assets = { 'a.png' = {} }\n":                           "line 1: write assets as a table",
		"'a.png' = { role = 'normal' }\n":                       "goes under a line [assets]",
		"[default]\n":                                           `did you mean "defaults"`,
		"version = 2\nfuture = true\n":                          "line 1: version 2 needs a newer cook",
		"[assets]\n<<<<<<< HEAD\n" + plain + "=======\n>>>>>>>": "line 2: holds the conflict markers of a merge\n  run `cook resolve`",
		"# caf\xe9\n": "not UTF-8",
	} {
		if _, err := sidecar.Parse([]byte(expand(text))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", text, err, want)
		}
	}
}

// FuzzParse checks that what Parse takes is TOML, and can be given an entry.
func FuzzParse(f *testing.F) {
	for end := range len(byHand) {
		_, _ = sidecar.Parse([]byte(expand(byHand[:end])))
	}
	f.Add([]byte(expand(byHand)))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := sidecar.Parse(data)
		if err != nil || len(data) > 0 && data[0] >= 0xfe {
			return
		}
		if _, err := toml.Decode(string(data), new(toml.Primitive)); err != nil {
			t.Fatal(err)
		}
		file.Folder, file.Assets = "new", append(file.Assets, sidecar.Entry{Name: "new entry.png", ID: id(9)})
		for i := range file.Assets {
			file.Assets[i].ID, file.Assets[i].Was = id(8), []string{"old"}
		}
		render(t, file)
	})
}

func BenchmarkAddToLargeFolder(b *testing.B) {
	var file sidecar.File
	for i := range 20_000 {
		file.Assets = append(file.Assets, sidecar.Entry{Name: fmt.Sprintf("file%05d.png", i), ID: asset.NewID(), Hash: 1})
	}
	data := []byte(render(b, &file))
	for b.Loop() {
		file, _ := sidecar.Parse(data)
		file.Assets = append(file.Assets, sidecar.Entry{Name: "file1.png", ID: id(1)})
		render(b, file)
	}
}

func ExampleFile_Bytes() {
	file, _ := sidecar.Parse([]byte("[assets]\n'bark.png' = { role = 'normal' } # baked\n"))
	file.Assets[0].Name = "oak.png"
	data, _ := file.Bytes()
	fmt.Print(string(data))
	// Output:
	// [assets]
	// "oak.png" = { role = 'normal' } # baked
}
