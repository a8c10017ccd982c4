package main

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/galley/galley/formats/asset"
)

func init() {
	scriptCommands["build"] = scriptBuild
	scriptCommands["ids"] = scriptIDs
	scriptCommands["follows"] = scriptFollows
	scriptCommands["isnew"] = scriptIsNew
	scriptCommands["buried"] = scriptBuried
	scriptCommands["snapshot"] = scriptSnapshot
	scriptCommands["unchanged"] = scriptUnchanged
	scriptCommands["gitinit"] = scriptGitInit
	scriptCommands["paste"] = scriptPaste
}

// TestIdentityOnFreshClones runs again, with no .cook/ at any build, the
// scripts whose results must not depend on local state.
func TestIdentityOnFreshClones(t *testing.T) {
	files, err := filepath.Glob("../../testdata/script/identity_clone_*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatal("no scripts", err)
	}
	testscript.Run(t, testscript.Params{Files: files, Cmds: scriptCommands, Setup: func(env *testscript.Env) error {
		env.Setenv("FRESH", "1")
		return nil
	}})
}

// build [FLAG...] builds; negated, it must exit with 1 and write nothing under assets/.
func scriptBuild(ts *testscript.TestScript, negated bool, args []string) {
	if ts.Getenv("FRESH") != "" {
		ts.Check(os.RemoveAll(ts.MkAbs(".cook")))
	}
	if !negated {
		ts.Check(ts.Exec("cook", append([]string{"build"}, args...)...))
		return
	}
	scriptSnapshot(ts, false, nil)
	scriptStatus(ts, false, append([]string{"1", "cook", "build"}, args...))
	scriptUnchanged(ts, false, nil)
}

// sidecars returns the text of each assets.toml, by its folder.
func sidecars(ts *testscript.TestScript) map[string]string {
	texts := map[string]string{}
	ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs("assets")), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Base(name) == "assets.toml" {
			texts[path.Dir(name)] = ts.ReadFile("assets/" + name)
		}
		return err
	}))
	return texts
}

// recorded reads the sidecars with the TOML library alone.
func recorded(ts *testscript.TestScript) (live, dead map[string]string) {
	live, dead = map[string]string{}, map[string]string{}
	for folder, text := range sidecars(ts) {
		var file struct {
			Assets     map[string]struct{ UUID string }
			Tombstones map[string]struct{ File string }
		}
		_, err := toml.Decode(text, &file)
		ts.Check(err)
		for name, entry := range file.Assets {
			live[path.Join(folder, name)] = entry.UUID
		}
		for id, tombstone := range file.Tombstones {
			dead[id] = path.Join(folder, tombstone.File)
		}
	}
	return live, dead
}

// ids notes each asset's id, as ${id:PATH}, and every id there has been.
func scriptIDs(ts *testscript.TestScript, _ bool, _ []string) {
	live, _ := recorded(ts)
	for name, id := range live {
		ts.Setenv("id:"+name, id)
		ts.Setenv("seen:"+id, name)
	}
}

// follows OLD NEW [OLD NEW...] says that NEW, and nothing else, has the id noted for OLD.
func scriptFollows(ts *testscript.TestScript, _ bool, args []string) {
	live, dead := recorded(ts)
	for pair := range slices.Chunk(args, 2) {
		id := ts.Getenv("id:" + pair[0])
		for name, other := range live {
			if other == id && name != pair[1] {
				ts.Fatalf("%s has the id of %s", name, pair[0])
			}
		}
		if id == "" || live[pair[1]] != id || dead[id] != "" {
			ts.Fatalf("%s has the id %q, want %q and no tombstone", pair[1], live[pair[1]], id)
		}
	}
}

// isnew PATH... says that each has an id that was never noted.
func scriptIsNew(ts *testscript.TestScript, _ bool, args []string) {
	live, _ := recorded(ts)
	for _, name := range args {
		if _, err := asset.ParseID(live[name]); err != nil || ts.Getenv("seen:"+live[name]) != "" {
			ts.Fatalf("%s has the id %q, which is not new", name, live[name])
		}
	}
}

// buried PATH... says that the id noted for each has a tombstone with that path, and no entry.
func scriptBuried(ts *testscript.TestScript, _ bool, args []string) {
	live, dead := recorded(ts)
	for _, name := range args {
		if id := ts.Getenv("id:" + name); dead[id] != name || slices.Contains(slices.Collect(maps.Values(live)), id) {
			ts.Fatalf("the id of %s has the tombstone %q", name, dead[id])
		}
	}
}

func allSidecars(ts *testscript.TestScript) string {
	texts := sidecars(ts)
	var all strings.Builder
	for _, folder := range slices.Sorted(maps.Keys(texts)) {
		all.WriteString("-- " + folder + "\n" + texts[folder])
	}
	return all.String()
}

// snapshot notes every sidecar, and unchanged says that all are still the same.
func scriptSnapshot(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(os.WriteFile(ts.MkAbs(".snapshot"), []byte(allSidecars(ts)), 0o666))
}

func scriptUnchanged(ts *testscript.TestScript, _ bool, _ []string) {
	if before, now := ts.ReadFile(".snapshot"), allSidecars(ts); now != before {
		ts.Fatalf("sidecars changed from\n%s\nto\n%s", before, now)
	}
}

// gitinit starts a repository that nobody's own configuration affects.
func scriptGitInit(ts *testscript.TestScript, _ bool, _ []string) {
	for name, value := range map[string]string{"NAME": "test", "EMAIL": "test@example.invalid"} {
		ts.Setenv("GIT_AUTHOR_"+name, value)
		ts.Setenv("GIT_COMMITTER_"+name, value)
	}
	ts.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	ts.Check(ts.Exec("git", "init", "-q", "-b", "main", "--template="))
}

// paste PREFIX gives a shell the first line of the last standard error that starts so.
func scriptPaste(ts *testscript.TestScript, _ bool, args []string) {
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		if strings.HasPrefix(strings.TrimSpace(line), args[0]) {
			ts.Check(ts.Exec("sh", "-c", line))
			return
		}
	}
	ts.Fatalf("no line starts with %q", args[0])
}
