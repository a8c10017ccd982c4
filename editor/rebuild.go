package editor

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/formats/asset"
)

// Cooked is the part of `cook build --json` that the editor reads.
type Cooked struct {
	Assets   int       `json:"assets"`
	Cooked   int       `json:"cooked"`
	Errors   []Problem `json:"errors,omitempty"`
	Warnings []Problem `json:"warnings,omitempty"`
}

// Problem is what the cooker says of one file.
type Problem struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

func (p Problem) String() string {
	if p.Line > 0 {
		p.Path = fmt.Sprintf("%s:%d", p.Path, p.Line)
	}
	return strings.TrimSuffix(strings.TrimPrefix(p.Path+": "+p.Message, ": ")+"\n  "+p.Fix, "\n  ")
}

// runCook runs the cook that is beside this program, or else on PATH.
func runCook(ctx context.Context, root, profile string) (Cooked, error) {
	self, _ := os.Executable()
	program, err := exec.LookPath(filepath.Join(filepath.Dir(self), "cook"))
	if err != nil {
		if program, err = exec.LookPath("cook"); err != nil {
			return Cooked{}, fmt.Errorf("the cook program is neither in %s nor on PATH; put it in one of them", filepath.Dir(self))
		}
	}
	var log bytes.Buffer
	command := exec.CommandContext(ctx, program, "-C", root, "build", "--profile", profile, "--json")
	command.Stderr = &log
	output, err := command.Output()
	var report Cooked
	if unread := json.Unmarshal(output, &report); unread != nil || err != nil && len(report.Errors) == 0 {
		return Cooked{}, fmt.Errorf("%s failed: %w\n%.2000s", program, errors.Join(err, unread), log.Bytes())
	}
	return report, nil
}

// cook builds the project, and makes an error of a failed build. It needs no lock.
func (e *Editor) cook(ctx context.Context) (Cooked, error) {
	const listed = 20
	report, err := e.options.Cook(ctx)
	if err != nil || len(report.Errors) == 0 {
		return report, err
	}
	message := fmt.Sprintf("the build failed (errors: %d), and published nothing", len(report.Errors))
	for _, problem := range report.Errors[:min(len(report.Errors), listed)] {
		message += "\n" + problem.String()
	}
	return report, errors.New(message)
}

// cookAside cooks while other callers go on, and then follows the build.
func (c *call) cookAside() (report Cooked, err error) {
	err = c.unlocked(func() (err error) {
		report, err = c.cook(c.ctx)
		return err
	})
	if !c.closed {
		c.refresh()
	}
	return report, err
}

type rebuildItem struct {
	Save *bool `json:"save,omitempty" jsonschema:"false cooks the files as they are, without the unsaved edits"`
}

type rebuilt struct {
	Saved  bool `json:"saved"`
	Assets int  `json:"assets"`
	Cooked int  `json:"cooked"`
}

func (c *call) rebuild(item *rebuildItem) (answer rebuilt, err error) {
	answer.Saved = param.Or(item.Save, true) && asset.Sum(c.encode()) != c.onDisk
	if answer.Saved {
		if _, err := c.save(&saveItem{}); err != nil {
			return answer, err
		}
	}
	var report Cooked
	if report, err = c.cookAside(); err != nil && answer.Saved {
		return answer, fmt.Errorf("the level is saved, but %w", err)
	} else if err != nil {
		return answer, err
	}
	for _, problem := range report.Warnings {
		c.warnings.add(problem.String())
	}
	if c.log.Len() > 0 {
		c.warnings.add("the unsaved edits are not in the build")
	}
	if c.checkDisk() != nil {
		c.warnings.add("the level's file changed on disk, and the build has that; call reload")
	}
	answer.Assets, answer.Cooked = report.Assets, report.Cooked
	return answer, nil
}
