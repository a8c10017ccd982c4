package publish

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/git"
)

const (
	// ownHeading starts a .gitignore that is the cooker's to add to.
	ownHeading = "# What cook writes here.\n"
	// hideAll is the one that the first release wrote.
	hideAll = "*\n"
)

// Hide makes a build folder whose files git ignores. A project may keep files of its own
// in build/, and in this very folder, so nothing else is hidden. The rules go in build/,
// so that they do not ship, unless the project has a .gitignore of its own there.
func Hide(d disk.Disk, dir string) error {
	builds, profile := filepath.Split(dir)
	name := filepath.Join(builds, disk.IgnoreName)
	data, _ := os.ReadFile(name)
	rules := string(data)
	if strings.Contains(rules, rootRule(profile)) || hasText(filepath.Join(dir, disk.IgnoreName)) {
		return nil
	}
	if err := d.MkdirAll(dir); err != nil {
		return err
	}
	switch {
	case rules != "" && rules != hideAll && !strings.HasPrefix(rules, ownHeading) || isTracked(name):
		return d.MakeIgnored(dir, append(ownFiles("/"), "/"+pack.RootName)...)
	case !strings.HasPrefix(rules, ownHeading):
		rules = ownHeading + strings.Join(ownFiles("/*/"), "\n") + "\n"
	}
	profiles, _ := os.ReadDir(builds)
	for _, other := range profiles {
		rule := rootRule(other.Name())
		isBuild := other.Name() == profile || holdsBuild(filepath.Join(builds, other.Name()))
		if isBuild && !strings.Contains(rules, rule) {
			rules += rule
		}
	}
	return d.WriteFile(name, disk.Volatile, []byte(rules))
}

// rootRule names its profile, since "root" is a name that a project may use too.
func rootRule(profile string) string { return "/" + profile + "/" + pack.RootName + "\n" }

// ownFiles returns the patterns of the .gitignore itself, and of the files that Publish
// writes in some folders, other than the root.
func ownFiles(folders string) []string {
	var hash asset.Hash
	patterns := []string{"/" + disk.IgnoreName, folders + disk.TemporaryPattern}
	for _, name := range []string{pack.IndexName(hash), pack.RoutesName(hash), pack.SegmentName(hash)} {
		patterns = append(patterns, folders+strings.ReplaceAll(name, "0", "?"))
	}
	return patterns
}

func holdsBuild(dir string) bool {
	files, _ := os.ReadDir(dir)
	return slices.ContainsFunc(files, func(file fs.DirEntry) bool { return pack.IsBuildFile(file.Name()) })
}

func hasText(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Size() > 0
}

func isTracked(name string) bool {
	repository, prefix, found := git.Find(filepath.Dir(name))
	if !found {
		return false
	}
	index, _ := repository.Index() // The scan reports one that cannot be read.
	return len(index.At(prefix+filepath.Base(name))) > 0
}
