package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	cookcommands "github.com/galley/galley/cmd/cook/commands"
	"github.com/galley/galley/cooker"
)

// TestMain is also the cook program, for a script that links $SELF under that name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "cook" {
		os.Exit(cookcommands.Main())
	}
	testscript.Main(m, map[string]func(){"galley": main})
}

// TestScripts runs testdata/script. $ROOT is the top of the repository.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("SELF", self)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"cook":    func(ts *testscript.TestScript, _ bool, args []string) { scriptCook(ts, cache, args) },
			"sources": scriptSources,
			"exits":   scriptExits,
			"grew":    scriptGrew,
		},
	})
}

// cook DIR [PACK] builds a project, and may pack it.
func scriptCook(ts *testscript.TestScript, cache string, args []string) {
	options := cooker.Options{Dir: ts.MkAbs(args[0]), CacheDir: cache}
	var err error
	if len(args) > 1 {
		_, err = cooker.Pack(context.Background(), options, cooker.PackOptions{File: ts.MkAbs(args[1])})
	} else {
		_, err = cooker.Build(context.Background(), options)
	}
	ts.Check(err)
}

// sources DIR copies a project of the repository, less what it has built, to the same place here.
func scriptSources(ts *testscript.TestScript, _ bool, args []string) {
	from := filepath.Join(ts.Getenv("ROOT"), args[0])
	ts.Check(os.CopyFS(ts.MkAbs(filepath.Join(args[0], "assets")), os.DirFS(filepath.Join(from, "assets"))))
	if config, err := os.ReadFile(filepath.Join(from, "cook.toml")); err == nil {
		ts.Check(os.WriteFile(ts.MkAbs(filepath.Join(args[0], "cook.toml")), config, 0o666))
	}
}

// grew OLD NEW LIMIT fails unless one file is larger than another by less than so many bytes.
func scriptGrew(ts *testscript.TestScript, _ bool, args []string) {
	limit, err := strconv.Atoi(args[2])
	ts.Check(err)
	growth := len(ts.ReadFile(args[1])) - len(ts.ReadFile(args[0]))
	ts.Logf("%d bytes more", growth)
	if growth <= 0 || growth >= limit {
		ts.Fatalf("%s is %d bytes larger than %s", args[1], growth, args[0])
	}
}

// exits N ARG... runs galley, which must fail with that status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec("galley", args[1:]...)
	if exit, failed := errors.AsType[*exec.ExitError](err); !failed || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("galley %s: got %v, want status %s", strings.Join(args[1:], " "), err, args[0])
	}
}
