package table_test

import (
	"io"
	"strings"
	"testing"

	tableimporter "github.com/galley/galley/cooker/internal/importers/table"
)

func isGrid(text string) bool {
	return tableimporter.Peek(io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))).Foreign
}

func TestGrids(t *testing.T) {
	for _, text := range []string{
		"3,1,4\n1,5,9\n2,6,5\n",
		"-1,-1,7,\r\n-1,2,7,\r\n-1,-1,-1\r\n",
		"\ufeff0;0\n0;1\n",
		"0.5\t1e-3\n0.25\t2\n",
		"1 0 1\n0 1 0\n",
		"4,4,2",
		"NaN,1\n2,-inf\n",
		",,,\n,,5,\n,6,,\n",
		"1,1,1\nP,0,E\n",
		"#,#,#\n#,.,#\n#,#,#\n",
		"sea,sea,sand\nsea,sand,sea\nsand,sea,sand\n",
		"Level one\n1,1\n1,0\n",
		"# level one, easy\n1,1\n1,0\n1,1\n",
		"# level one, easy\n1,2,3\n4,5,6\n",
		strings.Repeat("0,1,2,3,4,5,6,7\n", 40_000),
	} {
		if !isGrid(text) {
			t.Errorf("%.60q is taken for a table", text)
		}
	}
}

// A table with a fault must get its error, and not ship raw.
func TestTablesAreNoGrids(t *testing.T) {
	for _, text := range []string{
		"",
		"id,hp\n1,10\n1,10\n",
		"#,hp\n1,10\n1,20\n",
		"id,name,name\na,x,y\n",
		"id,name\na,x\nid,name\na,x\n",
		"level,1,2,3\n1,2,3,1\n2,3,1,2\n",
		",0,1\n0,5,6\n1,7,8\n",
		",1,2\nknight,2,1\n",
		"1,2,3\na,b,c\n",
		",rock,paper\nrock,0,1\nrock,1,0\n",
		"keys,en,es\nLANGUAGE,en,es\nLANGUAGE,en,es\n",
		"x\n1\n1\n",
		"e1,e2\n1,2\n",
		"# x,y\n1,2\n3,4\n",
	} {
		if isGrid(text) {
			t.Errorf("%q is taken for a grid", text)
		}
	}
}

func TestCommentAboveHeader(t *testing.T) {
	for text, want := range map[string]string{
		"# sorted, by hand\nunit,title\na,Archer\n":       "unit title",
		"#sorted,by hand\nid,title\na,Archer\n":           "id title",
		"# sorted,by hand\nunit,hp\na,1\n":                "unit hp",
		"# one, two, three\n\n# \"four\nunit;hp\na;1\n":   "unit hp",
		"#one\n#two,three\nunit,hp,cost\na,1,2\n":         "unit hp cost",
		"\"# sorted, by hand\",\nunit,hp\na,1\n":          "unit hp",
		"# the names\nunit\na\n":                          "unit",
		"# sorted, by hand\n#,name,cost\n1,a,2\n":         "# name cost",
		"#,name,cost\n1,a,2\n":                            "# name cost",
		"#,name\n#1,a\n#2,b\n":                            "# name",
		"#color,title\n#ff0000,red\n#00ff00,green\n":      "#color title",
		"#unit,title\na,Archer\n":                         "#unit title",
		"# unit,title\na,Archer\n":                        "# unit title",
		"# of players, mode\n2, duel\n":                   "# of players mode",
		"#unit,title,notes\na,Archer\nb,Knight,mounted\n": "#unit title notes",
		"#unit,title\n":                                   "#unit title",
		"unit,title\n# not a comment,since it is a row\n": "unit title",
	} {
		got, err := cook(text, nil)
		if err != nil {
			t.Errorf("%q: %v", text, err)
			continue
		}
		var names []string
		for i := range got.Columns() {
			names = append(names, got.ColumnAt(i).Name)
		}
		if strings.Join(names, " ") != want {
			t.Errorf("%q has the columns %q, want %q", text, names, want)
		}
	}
}
