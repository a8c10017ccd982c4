// Package conflict settles the assets.toml files that a git merge leaves in
// conflict, and is the merge driver that keeps it from leaving any.
package conflict

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/bounded"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// Resolve merges each assets.toml of a project that is in conflict, and
// returns those that are now clean, relative to root. The error, a problem.List,
// names what a person must still settle.
//
// It needs no cook.toml, since that may be in conflict too.
func Resolve(ctx context.Context, root string, d disk.Disk) (resolved []string, err error) {
	assets := os.DirFS(filepath.Join(root, project.AssetsName))
	unmerged := strings.Split(string(git.Output(ctx, root, "diff", "--name-only", "--diff-filter=U", "--relative", "-z")), "\x00")
	var problems problem.List
	err = fs.WalkDir(assets, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && !errors.Is(err, fs.ErrNotExist):
			problems = append(problems, problem.From(project.Display(name), project.Cause(err))...)
		case err != nil:
		case entry.IsDir() && name != "." && project.Hidden(entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.EqualFold(path.Base(name), project.SidecarName):
			marked, err := resolveFile(ctx, filepath.Join(root, project.Display(name)), slices.Contains(unmerged, project.Display(name)), d)
			problems = append(problems, problem.From(project.Display(name), err)...)
			if marked && err == nil {
				resolved = append(resolved, project.Display(name))
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return resolved, err
	}
	return resolved, problems.Err()
}

// resolveFile prefers the sides in the file to those in git's index, since a
// person may have begun to edit it.
func resolveFile(ctx context.Context, name string, unmerged bool, d disk.Disk) (conflicted bool, err error) {
	data, err := bounded.ReadFile(name, sidecar.MaxSize)
	if err != nil {
		return false, project.Cause(err)
	}
	var index sidecar.Sides
	if unmerged {
		index = staged(ctx, name)
	}
	bothChanged := index.Ours != nil && index.Theirs != nil
	sides, marked := sidecar.Unmark(data)
	// Git leaves one side as it is where it takes the file for binary.
	if !marked && (!bothChanged || !bytes.Equal(data, index.Ours) && !bytes.Equal(data, index.Theirs)) {
		return false, nil
	}
	if !marked {
		sides = index
	} else if index.Base != nil {
		sides.Base = index.Base
	}
	merged, conflicts, err := sidecar.Merge(sides)
	if err != nil && bothChanged {
		merged, conflicts, err = sidecar.Merge(index)
	}
	if err != nil {
		return true, unmergeable(err)
	}
	if err := d.WriteFile(name, disk.Durable, merged); err != nil {
		return true, err
	}
	return true, conflicts.Err()
}

func unmergeable(err error) error {
	return problem.Problem{Message: "one side of the merge is broken: " + problem.From("", err)[0].Message, Fix: "correct it between the conflict markers, and run `cook resolve`"}
}

// staged returns the versions of a file in an unfinished git merge.
func staged(ctx context.Context, name string) sidecar.Sides {
	stage := func(number string) []byte {
		return git.Output(ctx, filepath.Dir(name), "cat-file", "blob", ":"+number+":./"+filepath.Base(name))
	}
	return sidecar.Sides{Base: stage("1"), Ours: stage("2"), Theirs: stage("3")}
}

// MergeFiles does the work of a git merge driver: it merges three files into
// ours. After an error about a conflict, ours has markers for a person.
func MergeFiles(base, ours, theirs string, d disk.Disk) error {
	var sides sidecar.Sides
	var failures [3]error
	sides.Base, failures[0] = bounded.ReadFile(base, sidecar.MaxSize)
	sides.Ours, failures[1] = bounded.ReadFile(ours, sidecar.MaxSize)
	sides.Theirs, failures[2] = bounded.ReadFile(theirs, sidecar.MaxSize)
	if err := errors.Join(failures[:]...); err != nil {
		return err
	}
	merged, conflicts, err := sidecar.Merge(sides)
	if err != nil {
		// Without markers, ours would pass for the result, and their ids be lost.
		merged, conflicts = sides.Marked(), problem.From("", unmergeable(err))
	}
	if err := d.WriteFile(ours, disk.Durable, merged); err != nil {
		return err
	}
	return conflicts.Err()
}
