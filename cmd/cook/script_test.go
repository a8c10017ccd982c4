package main

import (
	"encoding/json"
	"errors"
	"hash/crc32"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/galley/galley/cmd/cook/internal/describe"
	"github.com/galley/galley/internal/corpus"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"cook": main}) }

// scriptCommands are what scripts may call beside testscript's own. A test
// file for one topic adds its own in init.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"png":       scriptPNG,
	"cptree":    scriptCopyTree,
	"replace":   scriptReplace,
	"uuid":      scriptUUID,
	"cooks":     scriptCooks,
	"status":    scriptStatus,
	"othercook": scriptOtherCook,
}

// TestScripts runs testdata/script. $CORPUS is the corpus, under the condition
// [corpus], and $SAMPLES and $TESTDATA are the project's assets and testdata folders.
func TestScripts(t *testing.T) {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join(root, "testdata", "script"),
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("CORPUS", os.Getenv(corpus.Variable))
			env.Setenv("SAMPLES", filepath.Join(root, "assets"))
			env.Setenv("TESTDATA", filepath.Join(root, "testdata"))
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "corpus" {
				return false, exec.ErrNotFound
			}
			return os.Getenv(corpus.Variable) != "", nil
		},
	})
}

// png FILE SEED [SIDE] writes a square picture that differs for each seed.
func scriptPNG(ts *testscript.TestScript, _ bool, args []string) {
	side := 8
	if len(args) > 2 {
		side, _ = strconv.Atoi(args[2])
	}
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	seed := crc32.ChecksumIEEE([]byte(args[1]))
	for i := range picture.Pix {
		picture.Pix[i] = byte(seed>>(i%4*8)) + byte(i/4%side)
		if i%4 == 3 {
			picture.Pix[i] = 255
		}
	}
	writePNG(ts, args[0], picture)
}

// cptree FROM TO copies a folder.
func scriptCopyTree(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// replace FILE OLD NEW edits a file in place. \n stands for a line end.
func scriptReplace(ts *testscript.TestScript, _ bool, args []string) {
	text, old := ts.ReadFile(args[0]), strings.ReplaceAll(args[1], `\n`, "\n")
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, old, strings.ReplaceAll(args[2], `\n`, "\n"))), 0o666))
}

// uuid NAME ASSET [FLAG...] sets $NAME to the id that the build gives an asset.
func scriptUUID(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(ts.Exec("cook", append([]string{"describe", "--json"}, args[1:]...)...))
	var described []describe.Listing
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &described))
	ts.Setenv(args[0], described[0].ID.String())
}

// cooks [ASSET...] [-- FLAG...] builds, and fails unless exactly those were cooked.
func scriptCooks(ts *testscript.TestScript, _ bool, args []string) {
	want, flags := args, []string{}
	if i := slices.Index(args, "--"); i >= 0 {
		want, flags = args[:i], args[i+1:]
	}
	ts.Check(ts.Exec("cook", append([]string{"build"}, flags...)...))
	var cooked []string
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		if name, found := strings.CutPrefix(strings.TrimSpace(line), "cooked "); found {
			cooked = append(cooked, name)
		}
	}
	slices.Sort(cooked)
	if !slices.Equal(cooked, slices.Sorted(slices.Values(want))) {
		ts.Fatalf("cooked %q, want %q", cooked, want)
	}
}

// status N PROGRAM [ARG...] runs a program that must exit with that status.
func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if exit, failed := errors.AsType[*exec.ExitError](ts.Exec(args[1], args[2:]...)); failed {
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// othercook FILE writes a cook that differs from this one by a byte at its end.
func scriptOtherCook(ts *testscript.TestScript, _ bool, args []string) {
	program, err := os.Executable()
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("other"), []byte(ts.ReadFile(program)+"\x00"), 0o666))
	// Another process copies it: a file that this one wrote may still be open in
	// a child that a parallel script has just forked, and then cannot be run.
	ts.Check(ts.Exec("install", "other", args[0]))
}
