package main

import (
	"os"
	"regexp"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/galley/galley/internal/packtest"
)

func init() {
	scriptCommands["repack"] = scriptRepack
	scriptCommands["strip"] = scriptStrip
}

// repack grown|newer FROM TO writes a pack as a later release might: with more
// in every blob, or with the next version of every blob.
func scriptRepack(ts *testscript.TestScript, _ bool, args []string) {
	change := map[string]func([]byte) []byte{"grown": packtest.Grow, "newer": packtest.NextVersion}[args[0]]
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), packtest.Repack([]byte(ts.ReadFile(args[1])), change), 0o666))
}

// strip PATTERN FILE... deletes each match.
func scriptStrip(ts *testscript.TestScript, _ bool, args []string) {
	for _, name := range args[1:] {
		stripped := regexp.MustCompile(args[0]).ReplaceAllString(ts.ReadFile(name), "")
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(stripped), 0o666))
	}
}
