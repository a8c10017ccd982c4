// Package gittest runs the real git for tests, with nobody's own configuration.
package gittest

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// Run returns what git prints in a folder. It skips the test where there is no git.
func Run(t testing.TB, dir string, arguments ...string) (string, error) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	settings := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "init.defaultBranch=main", "-c", "gc.auto=0", "-c", "maintenance.auto=false"}
	command := exec.CommandContext(t.Context(), "git", slices.Concat(settings, arguments)...)
	command.Dir = dir
	command.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_EDITOR=true", "GIT_TEMPLATE_DIR=", "PATH=" + os.Getenv("PATH")}
	var complaint strings.Builder
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w\n%s%s", strings.Join(arguments, " "), err, output, complaint.String())
	}
	return string(output), err
}

// Must is Run for a command that must succeed.
func Must(t testing.TB, dir string, arguments ...string) string {
	t.Helper()
	output, err := Run(t, dir, arguments...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}
