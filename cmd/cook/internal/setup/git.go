package setup

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/shell"
)

const (
	attributesName = ".gitattributes"
	driverName     = "galley"
)

func (s *setup) attributes() error {
	const rule = project.SidecarName + " merge=" + driverName
	data, _, err := s.read(attributesName)
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(data)) {
		if strings.Join(strings.Fields(line), " ") == rule {
			return nil
		}
	}
	return s.write(attributesName, withLines(data, []byte(rule+"\n")))
}

// registerDriver reports whether there was a repository to register it in.
func registerDriver(ctx context.Context, root, program string) (bool, error) {
	git := func(arguments ...string) error {
		command := exec.CommandContext(ctx, "git", arguments...)
		command.Dir = root
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("git %s: %w: %s", arguments[0], err, bytes.TrimSpace(output))
		}
		return nil
	}
	if inRepository := git("rev-parse", "--git-dir") == nil; !inRepository {
		return false, nil
	}
	if err := git("config", "--local", "merge."+driverName+".name", "Galley's assets.toml"); err != nil {
		return false, err
	}
	err := git("config", "--local", "merge."+driverName+".driver", driver(program))
	return err == nil, err
}

// driver returns the shell command that git runs. A program that has moved is
// looked for on the PATH. One that fails, or is not there, must not leave our side
// without conflict markers, ready to be committed without the other side's ids.
func driver(program string) string {
	program = strings.ReplaceAll(shell.Quote(filepath.ToSlash(program)), "%", "%%")
	return `"$(command -v ` + program + ` || echo cook)" resolve --driver %O %A %B %P` +
		` || { ! grep -q '^<<<<<<<' %A && git merge-file -L ours -L base -L theirs %A %O %B; }`
}
