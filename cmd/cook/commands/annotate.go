package commands

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/project"
)

// annotator turns problems into the workflow commands with which GitHub Actions
// marks a file in a pull request. It is nil anywhere else.
type annotator struct {
	// folder is the project's place in the repository.
	folder string
}

var (
	escapeMessage  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	escapeProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

func newAnnotator() *annotator {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	root, _ := project.FindRoot(".")
	workspace, _ := filepath.EvalSymlinks(os.Getenv("GITHUB_WORKSPACE"))
	if folder, err := filepath.Rel(workspace, root); err == nil && filepath.IsLocal(folder) {
		return &annotator{folder}
	}
	return &annotator{}
}

func (a *annotator) write(w io.Writer, severity string, p problem.Problem) {
	if a == nil || severity == "notice" {
		return
	}
	place := ""
	if p.Path != "" {
		// A sub-asset's problem is marked on its source.
		file, _, _ := strings.Cut(p.Path, "#texture/")
		place = " file=" + cli.Text(escapeProperty.Replace(filepath.ToSlash(filepath.Join(a.folder, file))))
	}
	if p.Path != "" && p.Line > 0 {
		place += fmt.Sprintf(",line=%d", p.Line)
		if p.Column > 0 {
			place += fmt.Sprintf(",col=%d", p.Column)
		}
	}
	fmt.Fprintf(w, "::%s%s::%s\n", severity, place, cli.Text(escapeMessage.Replace(strings.TrimSpace(p.Message+"\n"+p.Fix))))
}
