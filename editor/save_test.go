package editor_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley/galley/editor"
)

func TestTwoEditorsOnOneLevel(t *testing.T) {
	one := open(t, handWritten)
	one.do("set", `{"id":1,"name":"one's"}`)
	one.do("create", `{"name":"one's new"}`)
	two := one.another()
	two.expect("status", "", `"autosaves":[]`)
	two.do("create", `[{"name":"two's new"},{"name":"gate","door":{"leads_to":8}}]`)
	two.do("set", `[{"id":1,"name":"two's"},{"id":7,"scale":2}]`)
	one.do("save", "")

	two.refuse("save", "", "changed on disk")
	two.refuse("rebuild", "", "changed on disk")
	two.refuse("reload", "", "both changed 1 of the entities")
	two.expect("status", "", `"changed_on_disk":true`, `"undo":2`)
	if two.onDisk() != string(one.Source()) {
		t.Fatalf("the file is\n%s", two.onDisk())
	}
	two.expect("reload", `{"prefer":"edits"}`, "had given the id")
	two.do("save", "")
	for _, part := range []string{"id = 8\nname = \"one's new\"", "id = 10\nname = \"two's new\"", "leads_to = 10", `name = "two's"`, "scale = 2", "# up there"} {
		if !strings.Contains(two.onDisk(), part) {
			t.Errorf("the merge lacks %q:\n%s", part, two.onDisk())
		}
	}
	two.expect("status", "", `"autosaves":[]`)
}

func TestSavingAroundAMissingOrLockedFile(t *testing.T) {
	s := open(t, hills)
	s.expect("save", "", `"written":false`)
	s.do("create", `{"name":"kept"}`)
	s.check(os.Chmod(s.file(levelPath), 0o444))
	s.refuse("save", "", "read-only")
	s.check(os.Chmod(s.file(levelPath), 0o666))
	s.check(os.Remove(s.file(levelPath)))
	s.refuse("save", "", "moved or deleted")
	s.refuse("save", `{"copy":"../b.level.toml"}`, "under assets/")
	s.do("save", `{"copy":"levels/b.level.toml"}`)
	s.refuse("save", `{"copy":"levels/b.level.toml"}`, "already exists")
	if entries, _ := os.ReadDir(s.file("levels")); len(entries) != 1 {
		t.Errorf("the folder has %v", entries)
	}
}

func (s *session) autosaves() []string {
	names, err := filepath.Glob(filepath.Join(s.options.StateDir, "autosave", "*", "*.jsonl"))
	s.check(err)
	return names
}

func TestAnAutosaveHasEveryAnsweredCall(t *testing.T) {
	s := open(t, handWritten)
	s.do("create", `{"name":"saved"}`)
	s.do("save", "")
	s.do("create", `{"name":"undone"}`)
	s.do("delete", `[1]`)
	s.do("undo", `{"steps":2}`)
	s.do("set", `{"id":2,"light":{"range":3}}`)
	s.do("delete", `[7]`)
	s.do("scatter", `{"entities":[{"model":"props/oak.glb"}],"count":5}`)
	want := s.do("query", "")

	// A kill leaves the log as it is now, perhaps with a part of one more line.
	file := s.autosaves()[0]
	log, err := os.ReadFile(file)
	s.check(errors.Join(err, s.Close(), os.WriteFile(file, append(log, `{"edits":[{"id":`...), 0o666)))

	next := s.another()
	next.expect("status", "", "recover applies", `"entities":7}`)
	next.do("recover", "")
	if got := next.do("query", ""); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
	next.refuse("recover", "", "no earlier session")
	next.do("save", "")
	if len(s.autosaves()) != 0 {
		t.Errorf("a save left %v", s.autosaves())
	}
}

// TestTheFirstAutosaveFormat holds the bytes of version 1.
func TestTheFirstAutosaveFormat(t *testing.T) {
	s := open(t, "[[entity]]\nid = 1\n")
	s.do("create", `{}`)
	s.check(s.Close())
	s.check(os.WriteFile(s.autosaves()[0], []byte(`{"version":1,"level":"a.level.toml","edits":[{"id":1,"saved":"id = 1"}]}
{"edits":[{"id":2,"now":"id = 2\nname = \"b\""}]}
`), 0o666))
	s.another().expect("recover", "", `"name":"b"`, `"removed":1`)
}

func TestAutosavesRoll(t *testing.T) {
	s := open(t, "")
	for range 22 {
		next := s.another()
		next.do("create", `{}`)
		s.check(next.Close())
	}
	s.do("recover", `{"discard":true}`)
	if len(s.autosaves()) != 19 {
		t.Errorf("there are %d", len(s.autosaves()))
	}
}

func TestEditingWithNoPlaceForAutosaves(t *testing.T) {
	project := newProject(t, "")
	project.options.StateDir = project.file(levelPath)
	s := project.another()
	s.expect("create", `{}`, "autosave failed")
	s.expect("save", "", `"written":true`)
}

func TestOpening(t *testing.T) {
	project := newProject(t, "")
	project.write("levels/bad.level.toml", "[[entity]]\nid = 1\nid = 2\n")
	for name, want := range map[string]string{
		levelPath: "", "assets/" + levelPath: "", `levels\a.level.toml`: "", project.file(levelPath): "",
		"levels/b.level.toml":   `did you mean "levels/a.level.toml"`,
		"cook.toml":             "is not a .level.toml file under",
		"levels/bad.level.toml": "assets/levels/bad.level.toml: line 3",
	} {
		options := project.options
		options.Level = name
		e, err := editor.Open(t.Context(), options)
		if err == nil {
			project.check(e.Close())
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

func TestAFailedBuildSaysWhy(t *testing.T) {
	s := open(t, "")
	s.write("props/broken.glb", "no model")
	s.refuse("rebuild", "", "props/broken.glb")
	s.check(os.RemoveAll(filepath.Join(s.options.Dir, "build")))
	s.options.Cook = func(context.Context) (editor.Cooked, error) { return editor.Cooked{}, errors.New("no cook") }
	s.another().expect("create", `{"name":"still works"}`, "no cook")
}
