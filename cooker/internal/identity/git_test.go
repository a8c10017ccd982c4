package identity_test

import (
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/internal/gittest"
	"github.com/galley/galley/internal/project"
)

// TestRandomHistoriesInGit is TestRandomHistories for a user who also commits, stashes,
// and works in checkouts that are not whole.
func TestRandomHistoriesInGit(t *testing.T) {
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			t.Parallel()
			u := newUser(t, seed)
			u.check(u.git("init"))
			u.inGit = true
			u.live()
		})
	}
}

func (u *user) git(arguments ...string) error {
	output, err := gittest.Run(u, u.Project.Root, arguments...)
	u.Log("git", arguments, output)
	return err
}

func (u *user) commit() {
	u.check(u.git("add", "--all", "assets"))
	u.check(u.git("commit", "--quiet", "--allow-empty", "--message=work"))
}

func (u *user) gitActions() []func() {
	return []func(){u.buildAndCommit, u.loseCommittedSidecar, u.stash, u.hideSparsely, u.dropSubmodule, u.breakLink}
}

func (u *user) buildAndCommit() {
	u.build()
	u.commit()
}

// committedFile commits, and picks a file, or "".
func (u *user) committedFile() string {
	u.buildAndCommit()
	return u.pick(slices.Collect(maps.Keys(u.alive)))
}

func (u *user) maybeForget() {
	if u.random.IntN(2) == 0 {
		u.clone()
	}
}

func (u *user) loseCommittedSidecar() {
	name := path.Join(path.Dir(u.committedFile()), project.SidecarName)
	u.Log("lose", name)
	u.remove(name)
	if u.random.IntN(2) == 0 {
		u.write(name, "")
	}
	u.maybeForget()
	u.editFile()
	u.copyFile()
	u.build()
}

// stash takes a new file's entry away for a build, which must not keep it from coming back.
func (u *user) stash() {
	name := u.newName(path.Dir(u.committedFile()))
	u.Log("create and stash", name)
	u.put(name, newOriginal(u.unique("text"), 0))
	u.build()
	u.check(u.git("stash", "--quiet"))
	u.maybeForget()
	u.build()
	u.check(u.git("stash", "pop", "--quiet"))
}

// lacks builds while a file or folder is not there. Nothing may be written, and a copy of
// a file that is lacking must not get its id.
func (u *user) lacks(lacking string) {
	u.maybeForget()
	u.check(os.MkdirAll(u.place("."), 0o777))
	files := u.files()
	if result := u.settle(); len(result.tree.Gaps) == 0 {
		u.Fatalf("the scan does not miss %s", lacking)
	}
	u.expectFiles(files)
	for _, name := range slices.Sorted(maps.Keys(u.alive)) {
		if assetpath.Within(lacking, name) {
			copied := path.Join(u.unique("folder"), path.Base(name))
			u.put(copied, newOriginal(u.alive[name].text, 0))
			if id := u.settle().ids[copied]; id.IsZero() || u.owners[id] != nil {
				u.Fatalf("a copy of %s has the id %s", name, id)
			}
			return
		}
	}
}

func (u *user) hideSparsely() {
	hidden := u.committedFile()
	if folder := path.Dir(hidden); folder != "." && u.random.IntN(2) == 0 {
		hidden = folder
	}
	if hidden != "" {
		u.check(u.git("sparse-checkout", "set", "--no-cone", "/*", "!/"+project.Display(hidden)))
		u.lacks(hidden)
		u.check(u.git("sparse-checkout", "disable"))
		u.build()
	}
}

// takeAway moves a folder out of the project, and returns it and the function that puts it back.
func (u *user) takeAway() (folder string, putBack func()) {
	folder = path.Dir(u.committedFile())
	if folder == "." {
		return "", nil
	}
	away := filepath.Join(u.Project.Root, "away")
	u.check(os.Rename(u.place(folder), away))
	return folder, func() {
		u.remove(folder)
		u.check(os.Rename(away, u.place(folder)))
		u.check(u.git("reset", "--quiet"))
		u.build()
	}
}

// dropSubmodule leaves a folder as a submodule is that has not been checked out.
func (u *user) dropSubmodule() {
	folder, putBack := u.takeAway()
	if folder == "" {
		return
	}
	u.check(u.git("rm", "-r", "--cached", "--quiet", project.Display(folder)))
	u.check(u.git("update-index", "--add", "--cacheinfo", "160000,"+strings.Repeat("1", 40)+","+project.Display(folder)))
	u.check(os.Mkdir(u.place(folder), 0o777))
	u.lacks(folder)
	putBack()
}

// breakLink leaves a folder as a link to it is whose target has gone.
func (u *user) breakLink() {
	folder, putBack := u.takeAway()
	if folder == "" {
		return
	}
	if os.Symlink("nowhere", u.place(folder)) == nil {
		u.lacks(folder)
	}
	putBack()
}
