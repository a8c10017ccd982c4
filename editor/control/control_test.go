package control_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/editor"
	"github.com/galley/galley/editor/control"
)

// emptyLevel opens one in a project with no assets.
func emptyLevel() (e *editor.Editor, remove func()) {
	dir, err := os.MkdirTemp("", "project")
	if err = errors.Join(err, os.Mkdir(filepath.Join(dir, "assets"), 0o777), os.WriteFile(filepath.Join(dir, "assets", "a.level.toml"), nil, 0o666)); err == nil {
		cook := func(context.Context) (editor.Cooked, error) { return editor.Cooked{}, nil }
		e, err = editor.Open(context.Background(), editor.Options{Dir: dir, Level: "a.level.toml", StateDir: filepath.Join(dir, "state"), Cook: cook})
	}
	if err != nil {
		log.Fatal(err)
	}
	return e, func() { _, _ = e.Close(), os.RemoveAll(dir) }
}

func ExampleServer_Serve() {
	e, remove := emptyLevel()
	defer remove()
	script := strings.NewReader(`{"jsonrpc": "2.0", "id": 1, "method": "heights", "params": [[3, 4]]}`)
	if err := (control.Server{Editor: e}).Serve(context.Background(), script, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output: {"jsonrpc":"2.0","id":1,"result":{"items":[{"position":[3,0,4],"slope":0,"water":false}]}}
}

func TestTheProtocol(t *testing.T) {
	e, remove := emptyLevel()
	defer remove()
	const query, answer = `{"jsonrpc":"2.0","id":"q","method":"query"}`, `{"jsonrpc":"2.0","id":"q","result":{"items":[{"count":0,"entities":[]}]}}`
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(query + "\r\n")
	refused := func(id string, code int) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d`, id, code)
	}
	for in, want := range map[string][]string{
		"\ufeff" + query + "\r\n\r\n" + query: {answer, answer},
		wide:                                  {answer},
		"{\n\"\xff\"\n" + query:               {refused("null", -32700), refused("null", -32700), answer},
		`{"id":1,"method":"query"}`:           {refused("1", -32600)},
		`{"jsonrpc":"2.0","id":{},"method":"query"}`:                    {refused("null", -32600)},
		`{"jsonrpc":"2.0","id":1,"method":"create","param":{}}`:         {refused("1", -32600)},
		`{"jsonrpc":"2.0","id":null,"method":"nothing"}`:                {refused("null", -32601)},
		`{"jsonrpc":"2.0","id":1.50,"method":"query","params":{"x":1}}`: {refused("1.50", -32602)},
		`{"jsonrpc":"2.0","id":1,"method":"undo"}`:                      {refused("1", -32000)},
		`[{"jsonrpc":"2.0","method":"undo"}]`:                           nil,
		`[]`:                                                            {refused("null", -32600)},
		`[` + query + `,null]`:                                          {`[` + answer + `,` + refused("null", -32600)},
		`[` + strings.Repeat(query+",", control.MaxBatch) + query + `]`: {refused("null", -32600)},
		strings.Repeat("x", control.MaxLine+100_000) + "\n" + query:     {refused("null", -32600), answer},
	} {
		var out bytes.Buffer
		err := control.Server{Editor: e}.Serve(t.Context(), strings.NewReader(in), &out)
		lines := strings.Split(out.String(), "\n")
		matches := err == nil && len(lines) == len(want)+1
		for i := 0; matches && i < len(want); i++ {
			matches = strings.HasPrefix(lines[i], want[i])
		}
		if !matches {
			t.Errorf("%.100q: got %v\n%s\nwant %q", in, err, &out, want)
		}
	}
}

func FuzzServe(f *testing.F) {
	e, remove := emptyLevel()
	f.Cleanup(remove)
	f.Add(`{"jsonrpc": "2.0", "id": 1, "method": "heights", "params": [[3, 4]]}` + "\r\n" + `[{"jsonrpc": "2.0", "id": "a", "method": "query"}, {}]`)
	f.Fuzz(func(t *testing.T, script string) {
		var answers bytes.Buffer
		if err := (control.Server{Editor: e}).Serve(t.Context(), strings.NewReader(script), &answers); err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(answers.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("an answer is %q", line)
			}
		}
	})
}
