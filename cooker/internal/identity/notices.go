package identity

import (
	"fmt"
	"path"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// maxNotices is how many changes of one kind are told one by one.
const maxNotices = 10

// notices tells what a plan did, other than mint ids for what is plainly new.
func (c *Catalog) notices(p *plan) problem.List {
	byHash := map[sidecar.Hash]Tombstone{}
	for tombstone := range c.Tombstones() {
		byHash[tombstone.hash] = tombstone
	}
	var told [buried + 1]problem.List
	recalls := map[string]int{}
	for _, change := range p.changes {
		notice := problem.Problem{Path: project.Display(change.path)}
		switch change.kind {
		case minted:
			notice = c.doubt(p, change, byHash)
		case moved:
			notice.Message = "moved from " + project.Display(change.from) + ", with its id"
			if change.from == change.path {
				notice.Message = "has its id back"
			}
		case restored:
			notice.Message = "is back, with its id and settings"
		case buried:
			notice.Message = "was deleted, and its id now has a tombstone"
		case recalled:
			recalls[path.Dir(change.path)]++
		}
		if notice.Message != "" {
			told[change.kind] = append(told[change.kind], notice)
		}
	}
	for folder, count := range recalls {
		told[recalled] = append(told[recalled], problem.Problem{Path: sidecarPath(folder), Message: fmt.Sprintf("restored %s from local state", counted(count, "id"))})
	}
	var notices problem.List
	for _, list := range told {
		if list.Sort(); len(list) > maxNotices {
			list[maxNotices-1].Message += fmt.Sprintf(" (and %d more like it)", len(list)-maxNotices)
		}
		notices = append(notices, list[:min(len(list), maxNotices)]...)
	}
	return notices
}

// doubt says how to give a newly minted file the id of an old one that had its path or its bytes.
func (c *Catalog) doubt(p *plan, mint change, byHash map[sidecar.Hash]Tombstone) problem.Problem {
	notice := func(old asset.ID, message string) problem.Problem {
		return problem.Problem{Path: project.Display(mint.path), Message: "got a new id, " + message, Fix: "if it is the same asset: " + moveCommand(old.String(), mint.path)}
	}
	if len(byHash) == 0 {
		return problem.Problem{}
	}
	if old, found := c.TombstoneAt(mint.path); found {
		return notice(old.ID, "since its bytes are not those of the deleted file that had this path")
	}
	if old, found := byHash[mint.record.Hash]; found && !mint.record.file.isCopy() && p.count(old.hash) == 1 {
		return notice(old.ID, "though it has the bytes of the deleted "+project.Display(old.Path))
	}
	return problem.Problem{}
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
