// Package importertest runs an importer without a project or a cache.
package importertest

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/listing"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/internal/project"
)

// Source prepares one file of files, which stands for assets/, with the
// importer's default settings and any overrides. Other files are found by
// their exact names; there is no cook.toml and no base.
func Source(imp importer.Importer, files fs.FS, name string, overrides ...settings.Value) (*importer.Source, error) {
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	inputs := func(input importer.Input) ([]byte, error) {
		switch {
		case input.IsFile():
			return fs.ReadFile(files, join(name, input.Name))
		case input.Space == importer.Listing:
			return list(files, name, input.Name)
		}
		return nil, fs.ErrNotExist
	}
	return &importer.Source{Data: data, Settings: imp.Spec().Settings.Defaults().With(overrides...), Inputs: inputs}, nil
}

// join returns the path of a name in a source.
func join(source, name string) string {
	if rooted, found := strings.CutPrefix(name, "/"); found {
		return path.Clean(rooted)
	}
	return path.Join(path.Dir(source), name)
}

func list(files fs.FS, source, text string) ([]byte, error) {
	pattern, err := listing.Parse(text)
	if err != nil {
		return nil, err
	}
	var names []string
	top := join(source, pattern.Folder)
	err = fs.WalkDir(files, top, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == top || entry.IsDir() {
			return err
		}
		hidden := slices.ContainsFunc(strings.Split(name, "/"), project.Hidden) || entry.Name() == project.SidecarName
		if name != source && !hidden {
			names = append(names, strings.TrimPrefix(name, top+"/"))
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return listing.Encode(pattern.Select(names))
}

// Cook probes and cooks a source.
func Cook(ctx context.Context, imp importer.Importer, source *importer.Source) (importer.Job, importer.Result, error) {
	job, err := imp.Probe(ctx, source)
	if err != nil {
		return job, importer.Result{}, err
	}
	result, err := job.Cook(ctx)
	return job, result, err
}
