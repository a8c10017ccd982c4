// Package match decides which file has which id. It reads and writes nothing:
// Decide takes Evidence and a person's Decisions, and returns a Plan.
//
// The words are those of docs/identity.md. A sidecar is an assets.toml. An entry
// is missing if no file has its name, and a file is new if no entry gives it an
// id. To bury an entry is to make it a tombstone. Three words are this package's own:
//
//   - A record is an entry or a tombstone on its way to where it belongs.
//   - To recall an id is to take it from local state, where a sidecar has lost it.
//   - A sidecar is displaced if it names another folder than the one that it lies
//     in, as after that folder was moved or copied.
package match

// Decide makes a plan. Apart from the ids that it mints, the plan depends on the
// arguments alone, and they are left as they were.
//
// Each step takes what is still missing or new, so the order runs from the
// strongest evidence to the weakest: a path, a person's word, equal bytes, and
// then likeness, which is only ever a question. The comments quote the rows of
// docs/identity.md that each step serves.
func Decide(evidence *Evidence, decisions Decisions) *Plan {
	p := newPlan(evidence, decisions)

	// "Edit a file", "swap two files' names", "make a file unreadable", "check
	// out with CRLF line ends": a file is recognised by its path first.
	p.matchByPath()

	// "Copy a folder with its assets.toml", "repeat a uuid", and the merges and
	// crashes that leave an id in two sidecars. Every later step counts on an id
	// having one record, so none runs if that fails.
	p.resolveSharedIDs()
	if len(p.problems) > 0 {
		return p
	}

	// "Delete an assets.toml by accident", "delete a folder with its assets.toml".
	// Only now is it known which ids no sidecar holds.
	p.addRememberedIDs()
	p.noteRestoredSidecars()

	// The question "a folder has lost its assets.toml". It holds the whole
	// folder, so it comes before any step that could give a file there an id.
	p.askAboutLostSidecars()

	// The repairs cook mv and cook rm, and answers at a prompt. A person's word
	// outweighs all that the steps below infer.
	p.repairMoves()
	p.repairDeletions()

	// "Copy a folder: the original keeps its ids", where only the copy still has
	// the sidecar. This is evidence by path, so it comes before that by bytes.
	p.returnIDsToOriginals()

	// The merge "added different files at one path", where both were kept. The
	// renamed file has an id waiting for it, and must not be given another.
	p.splitAliases()

	// "Delete an assets.toml by accident", for files with the path and the bytes
	// that the last build saw. They are then no longer new, and so cannot be
	// taken for a missing file that has the same bytes.
	p.recallUnchanged()

	// The same for files whose entry git has, and "add a file, build, git stash". This
	// too is evidence by path, but local state may have later settings.
	p.recallFromGit()

	// "Copy a folder: the copy keeps the settings", for a file that was renamed
	// in the copy. It too must not be taken for a move.
	p.followRenamesInCopies()

	// "Rename or move a file", "edit, build, and later move", "move a folder
	// without its assets.toml": a file is recognised by its bytes second.
	p.followMoves()

	// "Restore the same file to the same path". It comes after moves, since a
	// living asset that has those bytes has the better claim.
	p.restoreFromTombstones()

	// The merge "deleted a file and edited it", for which bytes prove nothing.
	p.restoreKept()

	// "Move a folder without its assets.toml", where that was thrown away. Local
	// state may tell of another branch, so sidecars and tombstones had first pick.
	p.recallMoved()

	// "Move and edit in one step", and the other questions about a missing file.
	// Bytes can decide no more, and what a question names gets no id below.
	p.askAboutMissing()

	// "Delete an assets.toml by accident", for files that were edited too, and
	// for its comments and tombstones. A remembered name alone is the weakest
	// evidence that is acted on, and yields to a question.
	p.recallEdited()

	// "Move a folder: its [defaults] are copied". It needs every move to be
	// known, and new files to be told from moved ones, which minting would end.
	p.copyDefaults()

	// "Copy a file", and any first build: what is still new gets a new id.
	p.mint()

	// "Delete a file": what is still missing gets a tombstone.
	p.buryMissing()

	// "cook rm FOLDER leaves the folder's tombstones in its parent", those that
	// were just made included.
	p.moveTombstonesToParents()

	// "Move a folder with its assets.toml", "move a file that a model, table or
	// level names by path". It waits until every record has its place.
	p.noteFormerPaths()

	// "Add a file, build, git stash". It must know all else that is to be written.
	p.leaveToStash()
	return p
}
