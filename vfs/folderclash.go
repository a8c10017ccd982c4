package vfs

import (
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
)

// Where a file and a folder have one name, the later hides the earlier.

// claimFolders hides each file below that has the name of one of a path's folders.
func (m *merger) claimFolders(name string, record Entry) {
	for {
		name = name[:max(strings.LastIndexByte(name, '/'), 0)]
		if name == "" || m.folderSet[name] {
			return
		}
		m.folderSet[name] = true
		if b := m.bind(m.locatePath(name)); b.live() && asset.SamePath(b.path, name) {
			b.end(record)
		}
		if m.byPath[name] != nil {
			m.byPath[name] = nil
		}
	}
}

// hideFolders hides all that lies in folders whose names a layer has given to files.
func (m *merger) hideFolders(names []string) {
	if len(names) == 0 {
		return
	}
	files := map[string]Entry{}
	for _, name := range names {
		if b := m.byPath[name]; b.live() {
			files[name] = b.winner
		}
	}
	// Emptying the set makes later layers look for these files again.
	clear(m.folderSet)
	for _, entry := range slices.Collect(m.each) {
		folded := asset.FoldPath(entry.path())
		if file, found := fileAbove(folded, files); found {
			// A trusted index is not validated, and may list what it cannot find.
			if b := m.bind(m.locate(entry.ID())); b != nil {
				b.end(file)
			}
		} else if entry.binding.live() {
			m.claimFolders(folded, entry.binding.winner)
		}
	}
}

// fileAbove returns the file that has the name of one of a path's folders.
func fileAbove(folded string, files map[string]Entry) (Entry, bool) {
	for at := range len(folded) {
		if folded[at] != '/' {
			continue
		}
		if file, found := files[folded[:at]]; found {
			return file, true
		}
	}
	return Entry{}, false
}
