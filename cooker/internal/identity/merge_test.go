package identity_test

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/galley/galley/internal/conflict"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
)

// work makes a commit of random changes to files that are not in touched.
func (u *user) work(touched map[string]bool) map[string]bool {
	u.touched = maps.Clone(touched)
	actions := []func(){u.create, u.create, u.editFile, u.moveFile, u.moveFile, u.deleteFile, u.set, u.moveFolder, u.duplicateFolder}
	for range 5 {
		actions[u.random.IntN(len(actions))]()
	}
	touched = u.touched
	u.build()
	u.commit()
	return touched
}

// TestRandomMerges has git merge two branches that changed different files, and
// so met only in their sidecars. But one edits a file that the other deletes.
func TestRandomMerges(t *testing.T) {
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			u := newUser(t, seed)
			u.build()
			u.check(u.git("init"))
			u.commit()
			base := maps.Clone(u.alive)
			u.check(u.git("checkout", "--quiet", "-b", "art"))
			u.touched = map[string]bool{}
			contested, item := u.take(u.alive)
			kept := u.edited(item)
			deleteOrEdit := func(deletes bool) {
				if deletes {
					u.remove(contested)
					u.bury(contested, item)
				} else {
					u.put(contested, kept)
				}
			}
			theyDelete := u.random.IntN(2) == 0
			deleteOrEdit(theyDelete)
			touched := u.work(u.touched)
			theirs := u.branch
			u.check(u.git("checkout", "--quiet", "main"))
			u.branch = branch{alive: maps.Clone(base), deleted: map[string]onBranch{}}
			u.build()
			// This branch may still add files to folders that the other moved.
			maps.DeleteFunc(touched, func(name string, _ bool) bool { return name[len(name)-1] == '/' })
			deleteOrEdit(!theyDelete)
			u.work(touched)
			theirs.alive[contested] = kept
			delete(theirs.deleted, contested)
			delete(u.deleted, contested)
			u.merge(base, theirs, []string{"merge", "diff3"}[seed%2])
			if u.random.IntN(2) == 0 {
				u.commit()
			}
			u.forget()
			u.Ask = nil
			u.build()
		})
	}
}

func (u *user) merge(base map[string]onBranch, theirs branch, style string) {
	_ = u.git("-c", "merge.conflictStyle="+style, "-c", "merge.directoryRenames=false", "merge", "--no-commit", "art")
	_, err := conflict.Resolve(u.Context(), u.Project.Root, disk.Disk{})
	u.check(err)
	for name, item := range base {
		if theirs.alive[name] != item {
			delete(u.alive, name)
		}
	}
	for name, item := range theirs.alive {
		if base[name] != item {
			u.alive[name] = item
		}
	}
	maps.Copy(u.deleted, theirs.deleted)
	// Git may pair up copies as renames, and a person would then sort the files out.
	for name := range u.files() {
		if _, alive := u.alive[name]; !alive && path.Base(name) != project.SidecarName {
			u.check(os.Remove(filepath.Join(u.Project.AssetsDir(), name)))
		}
	}
	for name, item := range u.alive {
		u.write(name, item.text)
	}
}
