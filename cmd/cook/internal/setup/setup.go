// Package setup starts a project or a mod, and sets git up to merge its
// assets.toml files.
package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/vfs"
)

// Options say what to set up.
type Options struct {
	// Dir becomes the project's folder, unless it is among a project's sources.
	Dir string
	// Mod, if set, is the id of a mod that is built against the packs in Base,
	// which are absolute or relative to Dir.
	Mod  string
	Base []string
	// Program is how git can run cook: a name on the PATH, or an absolute path.
	Program string
	Disk    disk.Disk
}

// Report says what Init did.
type Report struct {
	Root string `json:"root"`
	// Written are the files and folders that it made or added to, relative to Root.
	Written []string `json:"written"`
	// MergeDriver says that the project is in a git repository, which now has the driver.
	MergeDriver bool `json:"merge_driver"`
}

const skeleton = `version = 1

# Files to leave out, and files of other types to ship as they are:
# ignore = ["wip", "*.draft.png"]
# raw = ["*.dat"]

# cook build --profile low
# [profiles.low]
# max_size = 512
`

// Init makes what a project lacks, and changes nothing that it has. Run it again
// in each clone, since git does not share a merge driver.
func Init(ctx context.Context, options Options) (*Report, error) {
	dir, err := filepath.Abs(options.Dir)
	if err == nil {
		options.Dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return nil, err
	}
	root := rootFor(options.Dir)
	s := setup{Options: options, Report: Report{Root: root, Written: []string{}}}
	for _, step := range []func() error{s.config, s.assets, s.attributes} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	s.MergeDriver, err = registerDriver(ctx, root, options.Program)
	return &s.Report, err
}

type setup struct {
	Options
	Report
}

func rootFor(dir string) string {
	if root, err := project.FindRoot(dir); err == nil {
		if inside, err := filepath.Rel(filepath.Join(root, project.AssetsName), dir); err == nil && filepath.IsLocal(inside) {
			return root
		}
	}
	return dir
}

func (s *setup) read(name string) (data []byte, exists bool, err error) {
	data, err = os.ReadFile(filepath.Join(s.Root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, false, nil
	}
	return data, true, err
}

func (s *setup) write(name string, data []byte) error {
	s.Written = append(s.Written, name)
	return s.Disk.WriteFile(filepath.Join(s.Root, name), disk.Durable, data)
}

// withLines appends to a text, with its own line ends.
func withLines(text, lines []byte) []byte {
	if len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines = slices.Concat([]byte("\n"), lines)
	}
	if bytes.Contains(text, []byte("\r\n")) {
		lines = bytes.ReplaceAll(lines, []byte("\n"), []byte("\r\n"))
	}
	return slices.Concat(text, lines)
}

func (s *setup) config() error {
	data, exists, err := s.read(project.ConfigName)
	if err != nil || exists && s.Mod == "" {
		return err
	}
	if !exists {
		data = []byte(skeleton)
	}
	if s.Mod == "" {
		return s.write(project.ConfigName, data)
	}
	config, err := project.ParseConfig(data)
	if err != nil {
		return err
	}
	base, err := s.basePacks()
	switch {
	case err != nil:
		return err
	case config.Mod != nil && config.Mod.ID == s.Mod && slices.Equal(config.Mod.Base, base):
		return nil
	case config.Mod != nil:
		return fmt.Errorf("%s already has a [mod] table, for %q; edit it there", project.ConfigName, config.Mod.ID)
	}
	data, err = withMod(data, s.Mod, base)
	if err != nil {
		return err
	}
	if _, err := project.ParseConfig(data); err != nil {
		return fmt.Errorf("a [mod] table cannot be added to %s: %w", project.ConfigName, err)
	}
	return s.write(project.ConfigName, data)
}

// withMod returns a cook.toml with a [mod] table at its end.
func withMod(data []byte, id string, base []string) ([]byte, error) {
	text, format, err := tomldoc.Decode(data)
	if err != nil {
		return nil, err
	}
	table := fmt.Sprintf("\n[mod]\nid = %s\nversion = \"1.0.0\"\nbase = %s\n", tomldoc.Quote(id), tomldoc.List(base, tomldoc.Quote))
	return format.Encode(string(withLines([]byte(text), []byte(table))))
}

// basePacks checks that the base can be mounted, and returns it as cook.toml holds it.
func (s *setup) basePacks() ([]string, error) {
	var places, written []string
	for _, name := range s.Base {
		place := name
		if !filepath.IsAbs(name) {
			place = filepath.Join(s.Dir, name)
			if relative, err := filepath.Rel(s.Root, place); err == nil {
				name = relative
			}
		}
		places, written = append(places, place), append(written, filepath.ToSlash(name))
	}
	stack, err := vfs.Open(places...)
	if err != nil {
		return nil, fmt.Errorf("the mod's base: %w", err)
	}
	return written, stack.Close()
}

func (s *setup) assets() error {
	name := filepath.Join(s.Root, project.AssetsName)
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return nil
	}
	s.Written = append(s.Written, project.AssetsName+"/")
	return s.Disk.MkdirAll(name)
}
