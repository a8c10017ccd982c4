package identity

import (
	"fmt"
	"path"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/identity/survey"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/suggest"
)

// maxNotices is how many changes of one kind are told one by one.
const maxNotices = 10

// notices tells what a plan did, other than mint ids for what is plainly new.
func notices(plan *match.Plan, catalog *Catalog) problem.List {
	deleted := map[sidecar.Hash]Tombstone{}
	for tombstone := range catalog.Tombstones() {
		deleted[tombstone.hash] = tombstone
	}
	var byKind [match.ChangeKinds]problem.List
	recalled := map[recall]int{}
	for change := range plan.Changes() {
		var notice problem.Problem
		switch change.Kind {
		case match.Minted:
			notice = catalog.mintedDespiteTombstone(change, deleted)
		case match.Moved:
			notice.Message = "moved from " + project.Display(change.From) + ", with its id"
			if change.From == change.Path {
				notice.Message = "has its id back"
			}
		case match.Restored:
			notice.Message = "is back, with its id and settings"
		case match.Buried:
			notice.Message = "was deleted, and its id now has a tombstone"
		case match.Recalled, match.FromGit:
			recalled[recall{path.Dir(change.Path), change.Kind}]++
		case match.Stashed:
			notice.Message = "has its id from git's stash; assets.toml stays as it is, so that the stash can be popped"
		}
		if notice.Message != "" {
			notice.Path = project.Display(change.Path)
			byKind[change.Kind] = append(byKind[change.Kind], notice)
		}
	}
	for recall, count := range recalled {
		byKind[recall.kind] = append(byKind[recall.kind], recall.notice(count))
	}
	for _, name := range catalog.survey.SetAside {
		notice := problem.Problem{Path: project.Display(name), Message: "is left out: it is " + shipping.Stashed.String(), Fix: shipping.Stashed.Fix()}
		byKind[match.Stashed] = append(byKind[match.Stashed], notice)
	}
	var all problem.List
	for _, list := range byKind {
		all = append(all, firstFew(list)...)
	}
	return all
}

// mintedDespiteTombstone says how to give a new file the id of a deleted one that
// had its path or its bytes. It returns no message if there is none.
func (c *Catalog) mintedDespiteTombstone(minted match.Change, deleted map[sidecar.Hash]Tombstone) problem.Problem {
	if len(deleted) == 0 {
		return problem.Problem{}
	}
	notice := func(old Tombstone, reason string) problem.Problem {
		return problem.Problem{
			Message: "got a new id, " + reason,
			Fix:     "if it is the same asset: " + match.MoveCommand(old.ID.String(), minted.Path),
		}
	}
	if old, found := c.TombstoneAt(minted.Path); found {
		return notice(old, "since its bytes are not those of the deleted file that had this path")
	}
	if old, found := deleted[minted.Hash]; found && !minted.Copy && c.survey.SourcesWith(minted.Hash) == 1 {
		return notice(old, "though it has the bytes of the deleted "+project.Display(old.Path))
	}
	return problem.Problem{}
}

// recall is a folder that got ids back, and the kind of change that says from where.
type recall struct {
	folder string
	kind   match.ChangeKind
}

func (r recall) notice(count int) problem.Problem {
	ids := fmt.Sprintf("%d ids", count)
	if count == 1 {
		ids = "1 id"
	}
	from := "local state"
	if r.kind == match.FromGit {
		from = "git"
	}
	return problem.Problem{Path: assetpath.DisplaySidecar(r.folder), Message: "restored " + ids + " from " + from}
}

// firstFew sorts notices of one kind, and has the last that it keeps count the rest.
func firstFew(list problem.List) problem.List {
	list.Sort()
	if len(list) <= maxNotices {
		return list
	}
	list[maxNotices-1].Message += fmt.Sprintf(" (and %d more like it)", len(list)-maxNotices)
	return list[:maxNotices]
}

// refusals tells what a frozen build would have had to write.
func refusals(plan *match.Plan) problem.List {
	var problems problem.List
	for change := range plan.Changes() {
		problems = append(problems, problem.Problem{
			Path:    project.Display(change.Path),
			Message: unwritten(change) + "; a frozen build writes nothing under assets/",
			Fix:     "run `cook build` locally, and commit " + assetpath.DisplaySidecar(change.Folder),
		})
	}
	return problems
}

// unwritten says how things stand for as long as a change is not written.
func unwritten(change match.Change) string {
	switch change.Kind {
	case match.Minted:
		return "is new, and has no id yet"
	case match.Moved:
		return "was moved from " + project.Display(change.From) + ", and its id has not followed"
	case match.Recalled, match.FromGit:
		return "has no entry in assets.toml"
	case match.Stashed:
		return "has its entry only in git's stash"
	case match.Restored:
		return "is back, and still has a tombstone"
	}
	return "was deleted, and has no tombstone yet"
}

// warnings tells of the entries that a person wrote for files that are not there.
func warnings(f *survey.Folder) problem.List {
	if len(f.Strays) == 0 || f.Scanned.Ignored {
		return nil
	}
	var names []string
	for i := range f.Scanned.Files {
		names = append(names, f.Scanned.Files[i].Name)
	}
	var problems problem.List
	for _, stray := range f.Strays {
		problems = append(problems, problem.Problem{
			Code:    codes.StrayEntry,
			Path:    assetpath.DisplaySidecar(f.Scanned.Path),
			Message: fmt.Sprintf("%q has an entry, but no file here has that name%s", stray, suggest.Hint(stray, names)),
		})
	}
	return problems
}

// newExtensions returns each folded extension of raw sources whose every source the
// plan mints. Files without one have "".
func newExtensions(plan *match.Plan, tree *scan.Tree) (extensions []string) {
	extensionOf := func(name string) string { return asset.FoldPath(path.Ext(name)) }
	minted := map[string]int{}
	for change := range plan.Changes() {
		if change.Kind == match.Minted {
			minted[extensionOf(change.Path)]++
		}
	}
	if len(minted) == 0 {
		return nil
	}
	raw := map[string]int{}
	for _, folder := range tree.Folders {
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class == scan.Source && file.Kind == asset.Raw {
				raw[extensionOf(file.Name)]++
			}
		}
	}
	for extension, count := range raw {
		if minted[extension] >= count {
			extensions = append(extensions, extension)
		}
	}
	return extensions
}
