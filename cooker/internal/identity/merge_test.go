package identity_test

import (
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/galley/galley/internal/conflict"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
)

func (u *user) git(arguments ...string) error {
	command := exec.CommandContext(u.Context(), "git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, arguments...)...)
	command.Dir = u.Project.Root
	command.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
	output, err := command.CombinedOutput()
	u.Log("git", arguments, string(output))
	return err
}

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

func (u *user) commit() {
	u.check(u.git("add", "--all", "assets"))
	u.check(u.git("commit", "--quiet", "--allow-empty", "--message=work"))
}

// TestRandomMerges has git merge two branches that changed different files, and
// so met only in their sidecars.
func TestRandomMerges(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip(err)
	}
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			u := newUser(t, seed)
			u.build()
			u.check(u.git("init", "--quiet", "--initial-branch=main", "--template="))
			u.commit()
			base := maps.Clone(u.alive)
			u.check(u.git("checkout", "--quiet", "-b", "art"))
			touched := u.work(map[string]bool{})
			theirs := u.branch
			u.check(u.git("checkout", "--quiet", "main"))
			u.branch = branch{alive: maps.Clone(base), deleted: map[string]onBranch{}}
			u.build()
			// This branch may still add files to folders that the other moved.
			maps.DeleteFunc(touched, func(name string, _ bool) bool { return name[len(name)-1] == '/' })
			u.work(touched)
			u.merge(base, theirs, []string{"merge", "diff3"}[seed%2])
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
