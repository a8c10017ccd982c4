package editor_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/galley/galley/editor/control"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

func example(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("../examples/forest", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// runForest returns the example's session and the result of each call.
func runForest(t *testing.T) (*session, []string) {
	s := open(t, example(t, "forest.level.toml"))
	var out bytes.Buffer
	s.check(control.Server{Editor: s.Editor}.Serve(t.Context(), strings.NewReader(example(t, "forest.jsonl")), &out))
	var results []string
	for line := range strings.Lines(out.String()) {
		var response struct{ Result json.RawMessage }
		s.check(json.Unmarshal([]byte(line), &response))
		if response.Result == nil || strings.Contains(line, `"warnings"`) {
			t.Fatal(line)
		}
		results = append(results, string(response.Result))
	}
	return s, results
}

func TestTheForest(t *testing.T) {
	s, results := runForest(t)
	if len(results) >= 20 {
		t.Errorf("it takes %d calls", len(results))
	}
	stack, err := vfs.Open(filepath.Join(s.options.Dir, "build", "desktop"))
	s.check(err)
	defer func() { s.check(stack.Close()) }()
	cooked, err := load.Level(stack, levelPath)
	s.check(err)
	terrain, trees := cooked.Heightfield(), 0
	for i, transform := range cooked.Transforms {
		if p := transform.Translation; p[1] != terrain.At(p[0], p[2]) || p[1] < cooked.Water {
			t.Fatalf("entity %d is at %v", cooked.IDs[i], p)
		}
		if cooked.String(cooked.Names[i]) == "Tree" {
			trees++
		}
	}
	if trees != 1500 {
		t.Errorf("there are %d trees", trees)
	}
	checkThePath(t, &cooked)
	assets := stack.Snapshot()
	defer assets.Release()
	g, err := game.Open(assets, levelPath)
	s.check(err)
	_, err = g.Start(1, 0)
	s.check(err)

	s.do("undo", `{"all":true}`)
	s.do("save", "")
	if s.onDisk() != example(t, "forest.level.toml") {
		t.Errorf("undoing all left\n%.2000s", s.onDisk())
	}
}

func checkThePath(t *testing.T, cooked *level.Level) {
	for i, transform := range cooked.Transforms {
		if p := transform.Translation; cooked.String(cooked.Names[i]) == "Paving" && !cooked.Grid.IsOpen(int32(p[0]), int32(p[2])) {
			t.Errorf("the path cannot be walked at %v", p)
		}
	}
}

func TestMCPDrivesTheSameVerbs(t *testing.T) {
	reference, results := runForest(t)
	s := open(t, example(t, "forest.level.toml"))
	near, far := mcp.NewInMemoryTransports()
	_, err := control.MCP(s.Editor, "test").Connect(t.Context(), far, nil)
	s.check(err)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), near, nil)
	s.check(err)
	defer func() { s.check(client.Close()) }()

	tools, err := client.ListTools(t.Context(), nil)
	s.check(err)
	var help struct {
		Verbs []struct {
			Name   string
			Params *jsonschema.Schema
		}
	}
	s.check(json.Unmarshal([]byte(s.do("help", "")), &help))
	schemas := map[string]*jsonschema.Resolved{}
	for _, verb := range help.Verbs {
		schemas[verb.Name], err = verb.Params.Resolve(nil)
		s.check(err)
		if !slices.ContainsFunc(tools.Tools, func(tool *mcp.Tool) bool { return tool.Name == verb.Name }) {
			t.Errorf("%s is no tool", verb.Name)
		}
	}
	call := func(verb, params string) *mcp.CallToolResult {
		var arguments map[string]any
		s.check(json.Unmarshal([]byte(params), &arguments))
		s.check(schemas[verb].Validate(arguments))
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: verb, Arguments: arguments})
		s.check(err)
		return result
	}
	for i, line := range slices.Collect(strings.Lines(example(t, "forest.jsonl"))) {
		request := struct {
			Method string
			Params json.RawMessage
		}{Params: []byte("{}")}
		s.check(json.Unmarshal([]byte(line), &request))
		params := string(request.Params)
		if schemas[request.Method].Schema().Properties["items"] != nil {
			params = `{"items":[` + strings.TrimSuffix(strings.TrimPrefix(params, "["), "]") + `]}`
		}
		if got := call(request.Method, params).Content[0].(*mcp.TextContent).Text; got != results[i] {
			t.Errorf("%s: got %.300s\nwant %.300s", request.Method, got, results[i])
		}
	}
	if s.onDisk() != reference.onDisk() {
		t.Error("the levels differ")
	}
	if call("set", `{"items":[{"id":2,"name":null,"scale":null,"door":{"speed":1}}]}`).IsError || !call("delete", `{"items":[{"id":99999}]}`).IsError {
		t.Error("success and failure are not told apart")
	}
}
