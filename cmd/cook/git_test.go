package main

import (
	"os/exec"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["clean"] = scriptClean
	scriptCommands["reset"] = scriptReset
	scriptCommands["nogit"] = scriptNoGit
}

// clean says that git finds nothing changed or new.
func scriptClean(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "status", "--porcelain", "--", ":/", ":!.snapshot"))
	if changes := ts.ReadFile("stdout"); changes != "" {
		ts.Fatalf("git sees changes:\n%s", changes)
	}
}

// reset makes assets/ what HEAD has.
func scriptReset(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("git", "reset", "--quiet", "--hard"))
	ts.Check(ts.Exec("git", "clean", "--quiet", "--force", "-d", "assets"))
}

// nogit [!] COMMAND [ARG...] runs one of these commands with nothing but cook on the PATH.
func scriptNoGit(ts *testscript.TestScript, _ bool, args []string) {
	cook, err := exec.LookPath("cook")
	ts.Check(err)
	defer ts.Setenv("PATH", ts.Getenv("PATH"))
	ts.Setenv("PATH", filepath.Dir(cook))
	negated := args[0] == "!"
	if negated {
		args = args[1:]
	}
	scriptCommands[args[0]](ts, negated, args[1:])
}
