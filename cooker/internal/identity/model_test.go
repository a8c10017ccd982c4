package identity_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/identity/repair"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

var seeds = flag.Int("seeds", 3, "how many random histories to try")

// TestRandomHistories plays a user who knows which file is which, and checks
// after each build that no id is lost, shared or given to the wrong file.
//
// Between two builds the user leaves alone what has the bytes or the path of
// something already touched, since a copy and a deletion then look exactly like
// a move, and nobody could tell.
func TestRandomHistories(t *testing.T) {
	for seed := range *seeds {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			newUser(t, seed).live()
		})
	}
}

func (u *user) live() {
	for range 30 {
		u.build()
		for range 1 + u.random.IntN(4) {
			u.act()
		}
	}
}

// original is what an id is meant to name.
type original struct {
	id asset.ID
	// versions are all the contents that it has had.
	versions []string
}

// onBranch is an original as one branch has it.
type onBranch struct {
	*original
	text    string
	maxSize int
}

type branch struct {
	alive, deleted map[string]onBranch
	snapshot       map[string]string
}

type user struct {
	*fixture
	random *rand.Rand
	branch
	others []branch
	owners map[asset.ID]*original
	// built is what was alive when the sidecars were last in order.
	built map[string]onBranch
	// touched holds the paths, folders and contents used since then.
	touched map[string]bool
	// current says that local state saw the files as they were then.
	current bool
	// inGit adds the actions of git_test.go, to a project that is in a repository.
	inGit   bool
	counter int
}

func newUser(t *testing.T, seed int) *user {
	u := &user{
		fixture: newFixture(t), random: rand.New(rand.NewPCG(uint64(seed), 3)), owners: map[asset.ID]*original{},
		branch: branch{alive: map[string]onBranch{}, deleted: map[string]onBranch{}}, touched: map[string]bool{},
	}
	u.Ask = u.answer
	for range 8 {
		u.create()
	}
	return u
}

func (u *user) unique(prefix string) string {
	u.counter++
	// The letter varies where a new name sorts.
	return fmt.Sprintf("%c%s%d", 'a'+u.random.IntN(26), prefix, u.counter)
}

func (u *user) newName(folder string) string { return path.Join(folder, u.unique("file")+".png") }

func (u *user) pick(names []string) string {
	if len(names) == 0 {
		return ""
	}
	slices.Sort(names)
	return names[u.random.IntN(len(names))]
}

func (u *user) isFree(name string, item onBranch) bool {
	return !u.touched[name] && !u.inTouchedFolder(name) && !slices.ContainsFunc(item.versions, func(text string) bool { return u.touched[text] })
}

func (u *user) inTouchedFolder(name string) bool {
	return name != "." && (u.touched[name+"/"] || u.inTouchedFolder(path.Dir(name)))
}

func (u *user) touch(name string, item onBranch) {
	u.touched[name] = true
	for _, text := range item.versions {
		u.touched[text] = true
	}
}

// take picks a file that is free, or "".
func (u *user) take(among map[string]onBranch) (string, onBranch) {
	name := u.pick(slices.DeleteFunc(slices.Collect(maps.Keys(among)), func(name string) bool { return !u.isFree(name, among[name]) }))
	if name != "" {
		u.touch(name, among[name])
	}
	return name, among[name]
}

func (u *user) folder() string {
	folders := []string{"."}
	for name := range u.alive {
		if !u.inTouchedFolder(name) {
			folders = append(folders, path.Dir(name))
		}
	}
	folder := u.pick(folders)
	if u.random.IntN(3) == 0 {
		folder = path.Join(folder, u.unique("folder"))
	}
	return folder
}

// takeFolder picks a folder in which all is free, and returns its files.
func (u *user) takeFolder() (folder string, names []string) {
	folder = u.folder()
	for name := range u.touched {
		if strings.HasPrefix(name, folder+"/") {
			return "", nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(u.alive)) {
		if strings.HasPrefix(name, folder+"/") {
			names = append(names, name)
			if !u.isFree(name, u.alive[name]) {
				return "", nil
			}
		}
	}
	for _, name := range names {
		u.touch(name, u.alive[name])
		u.touched[folder+"/"] = true
	}
	return folder, names
}

func (u *user) put(name string, item onBranch) {
	u.write(name, item.text)
	u.alive[name] = item
	u.touch(name, item)
}

func newOriginal(text string, maxSize int) onBranch {
	return onBranch{&original{versions: []string{text}}, text, maxSize}
}

func (u *user) edited(item onBranch) onBranch {
	item.text = u.unique("text")
	item.versions = append(item.versions, item.text)
	return item
}

func (u *user) act() {
	actions := []func(){
		u.create, u.editFile, u.editFile, u.moveFile, u.moveFile, u.copyFile, u.copyFile, u.deleteFile, u.restore, u.set, u.reusePath, u.useOtherBranchsPath,
		u.moveFolder, u.moveFolder, u.duplicateFolder, u.duplicateFolder, u.switchBranch, u.switchBranch, u.loseSidecar, u.clone, u.kill, u.kill, u.watch, u.commandMove, u.commandRemove,
	}
	if u.inGit {
		actions = append(actions, u.gitActions()...)
	}
	actions[u.random.IntN(len(actions))]()
}

func (u *user) create() {
	name := u.newName(u.folder())
	u.Log("create", name)
	u.put(name, newOriginal(u.unique("text"), 0))
}

func (u *user) editFile() {
	if name, item := u.take(u.alive); name != "" {
		u.Log("edit", name)
		u.put(name, u.edited(item))
	}
}

// moveFile keeps the name or the folder of a file whose bytes no build has seen.
func (u *user) moveFile() {
	from, item := u.take(u.alive)
	if from == "" {
		return
	}
	to := []string{u.newName(path.Dir(from)), path.Join(u.folder(), path.Base(from)), u.newName(u.folder())}
	if edit := u.random.IntN(3) == 0; edit || !u.current {
		to = to[:2]
		if edit {
			item = u.edited(item)
		}
	}
	name := u.pick(to)
	if _, taken := u.alive[name]; !taken && !u.touched[name] && u.deleted[name].original == nil {
		u.Log("move", from, name, item.text)
		u.remove(from)
		delete(u.alive, from)
		u.put(name, item)
	}
}

func (u *user) copyFile() {
	if from, item := u.take(u.alive); from != "" {
		name := u.newName(u.folder())
		u.Log("copy", from, name)
		u.put(name, newOriginal(item.text, 0))
	}
}

func (u *user) deleteFile() {
	if name, item := u.take(u.alive); name != "" {
		u.Log("delete", name)
		u.remove(name)
		u.bury(name, item)
	}
}

func (u *user) bury(name string, item onBranch) {
	delete(u.alive, name)
	// Without local state, a tombstone knows only the bytes that were committed.
	if !u.current && len(item.versions) > 1 {
		item.text = ""
	}
	u.deleted[name] = item
}

func (u *user) restore() {
	if name, item := u.take(u.deleted); name != "" && item.text != "" && u.alive[name].original == nil {
		u.Log("restore", name)
		delete(u.deleted, name)
		u.put(name, item)
	}
}

func (u *user) reusePath() {
	if name, _ := u.take(u.deleted); name != "" && u.alive[name].original == nil {
		u.Log("reuse", name)
		delete(u.deleted, name)
		u.put(name, newOriginal(u.unique("text"), 0))
	}
}

func (u *user) useOtherBranchsPath() {
	for _, other := range u.others {
		if name := u.pick(slices.Collect(maps.Keys(other.alive))); name != "" && u.isFree(name, onBranch{original: &original{}}) && u.alive[name].original == nil && u.deleted[name].original == nil {
			u.Log("create as on another branch", name)
			u.put(name, newOriginal(u.unique("text"), 0))
		}
	}
}

func (u *user) set() {
	name, item := u.take(u.alive)
	if name == "" {
		return
	}
	item.maxSize = 1 + u.random.IntN(4096)
	u.Log("set", name, item.maxSize)
	u.alive[name], u.built[name] = item, item
	u.edit(path.Dir(name), func(file *sidecar.File) {
		entry := &file.Assets[slices.IndexFunc(file.Assets, func(e sidecar.Entry) bool { return e.Name == path.Base(name) })]
		entry.Settings = settings.Values{{Name: "max_size", Type: settings.Int, Text: strconv.Itoa(item.maxSize)}}
	})
}

func (u *user) relocate(from, to string, among map[string]onBranch) {
	for name, item := range maps.Clone(among) {
		if rest, found := strings.CutPrefix(name, from+"/"); found {
			delete(among, name)
			among[path.Join(to, rest)] = item
		}
	}
	u.touched[to+"/"], u.touched[to+"/x"] = true, true
}

func (u *user) moveFolder() {
	from, names := u.takeFolder()
	if len(names) == 0 {
		return
	}
	to := path.Join(u.folder(), u.unique("folder"))
	withSidecars := u.random.IntN(2) == 0
	u.Log("move folder", from, to, "with sidecars:", withSidecars)
	u.relocate(from, to, u.alive)
	if withSidecars {
		u.move(from, to)
		u.relocate(from, to, u.deleted)
		return
	}
	for _, name := range names {
		u.move(name, to+name[len(from):])
	}
}

func (u *user) duplicateFolder() {
	from, names := u.takeFolder()
	if len(names) == 0 {
		return
	}
	to := path.Join(u.folder(), u.unique("folder"))
	u.Log("copy folder", from, to)
	u.copyFolder(from, to)
	u.touched[to+"/"] = true
	for _, name := range names {
		u.put(to+name[len(from):], newOriginal(u.alive[name].text, u.alive[name].maxSize))
	}
}

func (u *user) switchBranch() {
	if len(u.touched) > 0 {
		u.build()
	}
	here := branch{maps.Clone(u.alive), maps.Clone(u.deleted), u.files()}
	if len(u.others) < 2 {
		u.Log("branch")
		u.others = append(u.others, here)
		return
	}
	i := u.random.IntN(len(u.others))
	u.Log("switch to", i)
	u.branch, u.others[i] = u.others[i], here
	u.remove(".")
	for name, text := range u.snapshot {
		u.write(name, text)
	}
	if u.inGit {
		u.commit()
	}
	u.built = maps.Clone(u.alive)
	u.current = false
	if u.random.IntN(2) == 0 {
		u.build()
		u.expectFiles(u.snapshot)
	}
}

// loseSidecar is followed by a build, since local state is all that has the ids.
func (u *user) loseSidecar() {
	if name := u.pick(slices.Collect(maps.Keys(u.alive))); len(u.touched) == 0 && u.current && name != "" {
		u.Log("lose the sidecar of", name)
		u.remove(path.Join(path.Dir(name), project.SidecarName))
		u.editFile()
		u.copyFile()
		u.build()
	}
}

func (u *user) clone() {
	if len(u.touched) == 0 {
		u.Log("forget")
		u.forget()
		u.current = false
	}
}

func (u *user) kill() {
	operations := u.random.IntN(40)
	u.Log("kill after", operations)
	u.killedAfter(operations, func() { _, _ = u.try() })
}

func (u *user) watch() {
	u.Log("watch")
	u.KeepMissing = true
	u.settle()
	u.KeepMissing = false
}

func (u *user) commandMove() {
	if from, item := u.take(u.alive); from != "" {
		name := u.newName(u.folder())
		u.Log("cook mv", from, name)
		_, err := u.repair().Move(u.Context(), from, name)
		u.check(err)
		delete(u.alive, from)
		u.alive[name] = item
		u.touched[name] = true
	}
}

func (u *user) commandRemove() {
	folder, names := u.takeFolder()
	if len(names) == 0 || len(names) > 3 {
		return
	}
	u.Log("cook rm", folder)
	_, err := u.repair().Remove(u.Context(), repair.Removal{Names: []string{folder}})
	u.check(err)
	// Their tombstones no longer move with a new folder of that name.
	for _, name := range names {
		u.bury(name, u.alive[name])
	}
	for name, item := range u.deleted {
		if strings.HasPrefix(name, folder+"/") {
			u.deleted[name] = onBranch{original: item.original}
		}
	}
}

func (u *user) answer(question identity.Question) (string, error) {
	u.Log("asked", question.Path, question.Candidates)
	if question.Kept {
		u.Fatal("no merge has kept", question.Path)
	}
	for name, item := range u.alive {
		if item.original == u.built[question.Path].original && (!question.Replaced || !item.id.IsZero()) {
			return name, nil
		}
	}
	return "", nil
}

func (u *user) build() {
	u.Log("build")
	result := u.settle()
	if len(result.ids) != len(u.alive) {
		u.Fatalf("%d ids for %d files", len(result.ids), len(u.alive))
	}
	for name, item := range u.alive {
		id := result.ids[name]
		if item.id.IsZero() && u.owners[id] == nil {
			item.id = id
			u.owners[id] = item.original
		}
		if _, buried := result.TombstoneOf(id); id.IsZero() || id != item.id || buried || result.maxSize(name) != item.maxSize {
			u.Fatalf("%s has the id %s and the size %d, want %s and %d (buried: %t)", name, id, result.maxSize(name), item.id, item.maxSize, buried)
		}
	}
	for name, item := range u.deleted {
		if _, buried := result.TombstoneOf(item.id); !buried {
			u.Fatalf("%s has no tombstone", name)
		}
	}
	// What was written must say it all, with local state or without.
	files := u.files()
	if u.random.IntN(4) == 0 {
		u.forget()
	}
	if again := u.settle(); !maps.Equal(again.ids, result.ids) {
		u.Fatal("a second build gave other ids")
	}
	u.expectFiles(files)
	u.built = maps.Clone(u.alive)
	u.touched = map[string]bool{}
	u.current = true
}
