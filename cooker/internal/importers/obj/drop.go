package obj

import (
	"slices"

	"github.com/galley/galley/cooker/internal/importers/choose"
)

// dropObjects takes the elements out of the runs of each object that the
// setting drop_nodes names, so that neither they nor their materials are cooked.
func (f *file) dropObjects(keyword string) error {
	if _, set := f.source.Settings.List(choose.DropSetting); !set {
		return nil
	}
	var runs []*run
	var names []string
	var object string
	for i := range f.chunks {
		for j := range f.chunks[i].runs {
			r := &f.chunks[i].runs[j]
			if r.keyword == keyword {
				object = plainName(r.argument)
			}
			if r.end > r.first {
				runs, names = append(runs, r), append(names, object)
			}
		}
	}
	dropped, err := choose.DroppedNodes(f.source.Settings, names, &f.warnings)
	if len(dropped) > 0 && !slices.Contains(dropped, false) {
		return choose.ErrNothingLeft
	}
	for i := range dropped {
		if dropped[i] {
			runs[i].end = runs[i].first
		}
	}
	return err
}
