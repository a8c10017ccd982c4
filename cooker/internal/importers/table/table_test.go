package table_test

import (
	"bytes"
	"context"
	stdcsv "encoding/csv"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	tableimporter "github.com/galley/galley/cooker/internal/importers/table"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/export/csv"
)

// cooked is a table whose references are linked to ids made from their paths.
type cooked struct {
	importer.Result
	table.Linked
}

var paths = map[asset.ID]string{}

// cook takes declarations such as "hp=integer".
func cook(text string, base *cooked, declarations ...string) (*cooked, error) {
	source := &importer.Source{Data: []byte(text), Inputs: func(input importer.Input) ([]byte, error) {
		switch {
		case base == nil:
			return nil, fs.ErrNotExist
		case input.Name == importer.BaseRefs:
			return blob.Bytes(base.Refs), nil
		}
		return base.Data, nil
	}}
	for _, declaration := range declarations {
		name, choice, _ := strings.Cut(declaration, "=")
		source.Settings = source.Settings.With(settings.Value{Name: "columns." + name, Type: settings.String, Text: choice})
	}
	job, result, err := importertest.Cook(context.Background(), tableimporter.Importer{}, source)
	if err != nil {
		return nil, err
	}
	c := &cooked{Result: result}
	for _, ref := range job.Refs {
		id := asset.ID{}.Part(ref.Path)
		paths[id] = strings.TrimPrefix(ref.Path, "/")
		c.Refs = append(c.Refs, asset.Ref{ID: id})
	}
	if c.Table, err = table.Open(result.Data); err == nil {
		err = c.Validate()
	}
	if err != nil {
		panic(err)
	}
	return c, nil
}

func mustCook(t rapid.TB, text string, base *cooked, declarations ...string) *cooked {
	t.Helper()
	c, err := cook(text, base, declarations...)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return c
}

func export(t table.Linked) string {
	return string(csv.Encode(t, func(id asset.ID) string { return paths[id] }))
}

const units = "id,hp,speed,flies,code,model\nknight,120,1.5,false,007,units/knight.glb\ndragon,900,-0.25,true,12,units/dragon.glb#clip/Fly\nghost,,2,,,\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	semicolons := strings.NewReplacer(",", ";", "1.5", "1,5", "0.25", "0,25").Replace(units)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(units, ",", "\t"))
	clean := mustCook(t, units, nil)
	if got := export(clean.Linked); got != units {
		t.Errorf("exported %q", got)
	}
	for name, text := range map[string]string{
		"semicolons":       semicolons,
		"German booleans":  strings.NewReplacer("true", "WAHR", "false", "FALSCH").Replace(semicolons),
		"Russian booleans": strings.NewReplacer("true", "ИСТИНА", "false", "ЛОЖЬ").Replace(semicolons),
		"Danish in commas": strings.NewReplacer("true", "SAND", "false", "FALSK").Replace(units),
		"two marks and ^Z": "\ufeff\ufeff" + units + "\x1a",
		"hint":             "sep=;\n" + semicolons,
		"UTF-16 tabs":      utf16,
		"BOM and CRLF":     "\ufeff" + strings.ReplaceAll(units, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(units, "\n", "\r"),
		"blank rows":       "\n,,\n" + strings.ReplaceAll(units, "\n", "\n \n,,,,,\n"),
		"titles":           "Units; the 5\" set,,,\n\"Made, today\"\n\n" + units,
		"title and comma":  "Units, revised\n" + semicolons,
		"header case":      strings.Replace(units, "id,hp,speed", " ID ,HP,Speed", 1),
		"spaces":           strings.ReplaceAll(units, ",", " , "),
		"empty columns":    "," + strings.ReplaceAll(units, "\n", ",,\n,"),
		"short row":        strings.Replace(units, "2,,,\n", "2", 1),
	} {
		if got := mustCook(t, text, nil); !bytes.Equal(got.Data, clean.Data) || len(got.Warnings) > 0 {
			t.Errorf("%s gives %q, %v", name, export(got.Linked), got.Warnings)
		}
	}
}

func TestTheKeysNeedNoName(t *testing.T) {
	for text, want := range map[string]string{
		",en,es\nHI,Hi,Hola\n":       "_key,en,es\nHI,Hi,Hola\n",
		",en\nHI,Hi\nBYE,Bye\n":      "_key,en\nHI,Hi\nBYE,Bye\n",
		"\"\",\"id\"\n\"1\",\"a\"\n": "_key,id\n1,a\n",
		",Title\n,id\n,a\n":          "title\nid\na\n",
		",Title,\nid,a,b\nk,1,2\n":   "id,a,b\nk,1,2\n",
	} {
		cooked := mustCook(t, text, nil)
		if got := export(cooked.Linked); got != want || !bytes.Equal(mustCook(t, got, nil).Data, cooked.Data) {
			t.Errorf("%q gives %q", text, got)
		}
	}
	for base, want := range map[string]string{",en\nHI,Hi\n": "_key,en\nHI,Ho\n", "id,en\nHI,Hi\n": "id,en\nHI,Ho\n"} {
		if got := export(mustCook(t, ",en\nHI,Ho\n", mustCook(t, base, nil)).Linked); got != want {
			t.Errorf("a patch of %q is %q", base, got)
		}
	}
}

func TestTypes(t *testing.T) {
	for _, test := range []struct{ separator, cells, declared, want string }{
		{",", "1|-20|9223372036854775807", "", "integer 1|-20|9223372036854775807"},
		{",", "1.10|1.1|3|.5|1.250", "", "decimal 1.10|1.1|3|0.5|1.250"},
		{",", "TRUE|false", "", "boolean true|false"},
		{",", "007|1", "", "text 007|1"},
		{";", "SAND|SAND", "", "text SAND|SAND"},
		{",", "wahr|falsch", "", "text wahr|falsch"},
		{";", "cafe\u0301|why\u037e", "", "text café|why;"},
		{",", "007|12|B", "", "text 007|12|B"},
		{",", "1.5E+015|2", "", "integer 1500000000000000|2"},
		{",", "1e3|2", "", "text 1e3|2"},
		{",", "1E-05|1.5E+03", "", "decimal 0.00001|1500"},
		{",", "+5|-0", "", "text +5|-0"},
		{",", "no|yes", "", "text no|yes"},
		{",", "99999999999999999999", "", "text 99999999999999999999"},
		{",", "0.123456789012345678", "", "text 0.123456789012345678"},
		{",", "1.2.3|http://a/b.png", "", "text 1.2.3|http://a/b.png"},
		{",", `" a "|'=1+1|'tis`, "", "text  a |=1+1|'tis"},
		{",", `007|"1,200"|3.0|1E+3`, "integer", "integer 7|1200|3|1000"},
		{",", `"1,5"|2`, "decimal", "decimal 1.5|2"},
		{",", "1E-05|+2", "decimal", "decimal 0.00001|2"},
		{",", "Yes|0|x", "boolean", "boolean true|false|true"},
		{",", "1|2", "text", "text 1|2"},
		{";", "1,250|3", "", "decimal 1.250|3"},
		{";", "1.250|0.5", "", "decimal 1.250|0.5"},
		{";", "1.250,5|2", "decimal", "decimal 1250.5|2"},
		{"\t", "1.250", "", "decimal 1.250"},
	} {
		text := "id" + test.separator + "v\n"
		for i, cell := range strings.Split(test.cells, "|") {
			text += fmt.Sprint("k", i, test.separator, cell, "\n")
		}
		var declarations []string
		if test.declared != "" {
			declarations = []string{"V=" + test.declared}
		}
		c := mustCook(t, text, nil, declarations...)
		column, values := c.ColumnAt(1), make([]string, c.Rows())
		for row := range values {
			values[row] = column.Text(row)
		}
		if got := column.Type.String() + " " + strings.Join(values, "|"); got != test.want {
			t.Errorf("%q gives %q, want %q", test.cells, got, test.want)
		}
	}
}

func TestErrorsNameRowColumnAndCause(t *testing.T) {
	base := mustCook(t, units, nil)
	for _, test := range []struct {
		base       *cooked
		text, want string
	}{
		{nil, "", "the table is empty"},
		{nil, "id,a\nx,\xe9\n", "line 2 is not UTF-8"},
		{nil, "id,a\nx,\"two\nlines\"\nx,b\n", `line 4:1: row 3, column "id": "x" is also the key of row 2`},
		{nil, "PK\x03\x04\x14\x00", "this is a workbook"},
		{nil, "id|a\nx|1\n", `the whole header, "id|a", is one cell`},
		{nil, "\"id,a\"\n\"x,1\"\n", "is one cell"},
		{nil, "id,a\nx,1\n\ny,\"" + strings.Repeat("z\n", 1<<20+4096), "line 4:1: row 4, column 1: the row is past the limit"},
		{nil, "id,a\n,1\n", "row 2, column 1: the row has no key"},
		{nil, "id,a,A\n", `column 2 is named "a" too`},
		{nil, "id,a\nx,1,5\n", `row 2, column 3: "5" lies under no header`},
		{nil, "id,a\nx,1\ny;2\n", "row 3, column 2: the row has no ','"},
		{nil, "id,a\nx,1\nid,a\n", "the header appears again"},
		{nil, "id,a\nx,\"open\ny,2\n", "row 2, column 2: a quote is stray"},
		{nil, "id;a\nx;1.250\n", `"1.250" could be a decimal or have its thousands marked`},
		{nil, "id;a;b\nx;1.250;0,5\n", `"1.250" could be a number or text`},
		{nil, "id,a\nx,\"1,200\"\n", `"1,200" could be a number or text`},
		{nil, "id,a\nx,\"1,5\"\n", `"1,5" could be a number or text`},
		{nil, "id;a\nx;1,5\ny;2.5\n", "different decimal marks"},
		{nil, "id,hp\na,1\nb,2\nc,#DIV/0!\n", `row 4, column "hp": "#DIV/0!" is not a number`},
		{nil, "id,hp\na,1\nb,2.5\nTotal,3.50\n", `row 4, column "hp": "3.50" adds up the rows above`},
		{base, "id,hp\nknight,1\ndragon,2\nSum,3\n", `row 4, column "hp": "3" adds up the rows above`},
		{nil, "id,_remove\nx,1\n", "this file overrides none"},
		{base, "id,hp\nknight,1.5\n", `row 2, column "hp": "1.5" is not an integer`},
		{base, "id;speed\nknight;1,5\nghost;fast\n", `line 3:2: row 3, column "speed": "fast" is not a decimal`},
		{base, "id,sped\nknight,1\n", `no column "sped"; did you mean "speed"?`},
		{base, "name,hp\nknight,1\n", `keyed by "id"`},
		{base, "id,_remove\nnight,x\n", "the base has no such row"},
		{base, "id,hp\nknight,120\nknight,5\n", "also the key of row 2"},
	} {
		if _, err := cook(test.text, test.base); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.80q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestWarnsOfATypeForNoColumn(t *testing.T) {
	if got := mustCook(t, "id,hp\na,1\n", nil, "hq=integer").Warnings.Error(); !strings.Contains(got, `did you mean "hp"`) {
		t.Error(got)
	}
}

func TestASpreadsheetsRespellingIsNoEdit(t *testing.T) {
	const untouched, refused = "untouched", "refused"
	for _, test := range []struct{ declared, was, now, want string }{
		{"text", "007", "7", untouched},
		{"text", "1.10", "1.1", untouched},
		{"text", "1e3", "1.00E+03", untouched},
		{"text", "1e3", "1000", untouched},
		{"text", "true", "TRUE", untouched},
		{"text", "50%", "50.00%", untouched},
		{"text", "50%", "0.5", untouched},
		{"integer", "9007199254740993", "9.00719925474099E+015", untouched},
		{"integer", "9007199254740993", "9007199254740990", untouched},
		{"integer", "123456789012", "1.23457E+11", untouched},
		{"decimal", "0.33333333333333333", "0.333333333333333", untouched},
		{"decimal", "0.666666666667", "0.666666667", untouched},
		{"text", "1/2", "01/02/27", refused},
		{"text", "1-2", "2-Jan", refused},
		{"text", "2024-01-02", "1/2/2024", refused},
		{"text", "007", `"7"`, "7"},
		{"text", "007", "8", "8"},
		{"text", "7", "007", "007"},
		{"text", "true", "FALSE", "FALSE"},
		{"text", "1/2", "2/1", "2/1"},
		{"text", "2024-01-02", "2024-02-01", "2024-02-01"},
		{"integer", "1200", "1E+03", "1000"},
		{"integer", "9007199254740993", "9007199254740992", "9007199254740992"},
		{"decimal", "0.333", "0.33", "0.33"},
	} {
		base := mustCook(t, "id,v\nk,"+test.was+"\n", nil, "v="+test.declared)
		got := refused
		if patch, err := cook("id,v\nk,"+test.now+"\n", base); err == nil && patch.Rows() == 0 {
			got = untouched
		} else if err == nil {
			column := patch.ColumnAt(1)
			got = column.Text(0)
		}
		if got != test.want {
			t.Errorf("%s saved as %s: got %s, want %s", test.was, test.now, got, test.want)
		}
	}
	base := mustCook(t, "id,name\n007,Bond\n008,Bill\n01,A\n001,B\n", nil)
	if got := export(mustCook(t, "id,name\n7,James\n8,Bill\n9,New\n", base).Linked); got != "id,name\n007,James\n9,New\n" {
		t.Errorf("respelled keys gave %q", got)
	}
	if _, err := cook("id,name\n1,C\n", base); err == nil || !strings.Contains(err.Error(), `key "01", or "001"`) {
		t.Errorf("a key with two originals gave %v", err)
	}
}

func TestTwoWholeExportsBothApply(t *testing.T) {
	base := mustCook(t, units, nil)
	first := mustCook(t, strings.NewReplacer("120", "150", "units/knight.glb", "paladin.glb").Replace(units)+"imp,5,,,,\n", base)
	second := mustCook(t, strings.NewReplacer("1.5", "1.75", "-0.25", "-0.250").Replace(units), base)
	third := mustCook(t, "_remove,id\nyes,ghost\n,dragon\n", base)
	late := mustCook(t, "id,hp\nghost,1\n", base)
	data, refs, err := table.Merge(base.Linked, []table.Linked{first.Linked, second.Linked, third.Linked, late.Linked}, nil)
	if err != nil || !first.Patch {
		t.Fatal(err, first.Patch)
	}
	merged, _ := table.Open(data)
	const want = "id,hp,speed,flies,code,model\nknight,150,1.75,false,007,paladin.glb\ndragon,900,-0.25,true,12,units/dragon.glb#clip/Fly\nimp,5,,,,\n"
	if got := export(table.Linked{Table: merged, Refs: refs}); got != want {
		t.Errorf("got %q", got)
	}
}

func TestExportRoundTripsAnyTextAndRunsNoFormula(t *testing.T) {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("a1=+-@',;\t\n\" é")), 1, 6, -1).Filter(func(s string) bool { return strings.TrimSpace(s) != "" })
	random := rapid.SliceOfNDistinct(text, 1, 5, rapid.ID)
	for seed := range 300 {
		cells := random.Example(seed)
		headings := []table.Heading{{Name: "@key"}, {Name: "b"}}[:1+seed%2]
		builder, _ := table.NewBuilder(headings, len(cells))
		for row, cell := range cells {
			for column := range headings {
				builder.Set(row, column, table.Cell{Filled: true, Text: cell})
			}
		}
		data, _ := builder.Encode()
		view, _ := table.Open(data)
		exported := export(table.Linked{Table: view})
		if again := mustCook(t, exported, nil, "@key=text", "b=text"); !bytes.Equal(again.Data, data) {
			t.Fatalf("%q came back as %q", exported, export(again.Linked))
		}
		for _, record := range readAll(t, exported) {
			if strings.ContainsAny(strings.TrimLeft(record[0], " \n")[:1], "=+-@\t") {
				t.Fatalf("a spreadsheet would run %q", record[0])
			}
		}
	}
}

func readAll(t *testing.T, text string) [][]string {
	records, err := stdcsv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return records
}

func FuzzCook(f *testing.F) {
	base := mustCook(f, units, nil)
	f.Add(units)
	f.Add("id,code,hp,stone\nknight,\"+a, -007\",_empty,5\n")
	f.Add("Title\nid;hp;_remove\nknight;1.000,0;\n\"a\"\"\";2;x\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = cook(text, nil) // It panics on a blob that is not valid.
		if patch, err := cook(text, base, "code=list"); err == nil {
			if _, _, err := table.Merge(base.Linked, []table.Linked{patch.Linked}, nil); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkMillionRows(b *testing.B) {
	text := []byte("id,hp,speed,flies,note\n")
	for i := range 1_000_000 {
		text = fmt.Appendf(text, "unit%d,%d,%d.%d,%t,note %d\n", i*7919%1_000_003, i%977, i%13, i%100, i%3 == 0, i)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		mustCook(b, string(text), nil)
	}
}
