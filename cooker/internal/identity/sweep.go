package identity

import "github.com/galley/galley/cooker/internal/scan"

// sweep deletes the temporary files that killed cookers and editors have left among the
// sources, before git picks them up.
func sweep(tree *scan.Tree, options *Options) {
	if options.Frozen {
		return
	}
	for _, folder := range tree.Folders {
		for _, name := range folder.Hidden() {
			options.Scan.Disk.SweepFile(folder.Dir, name)
		}
	}
}
