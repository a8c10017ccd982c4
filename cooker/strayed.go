package cooker

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// An input, such as a model's .bin, has no id, so no build follows one that is
// moved by hand. The importer that misses it knows no paths; this file finds it.

// strays has the paths of every input, by its folded name and by its hashes.
type strays struct {
	byName map[string][]string
	byHash map[asset.Hash][]string
}

func (p *pass) indexStrays() strays {
	s := strays{map[string][]string{}, map[asset.Hash][]string{}}
	for _, folder := range p.tree.Folders {
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class == scan.Input && file.Err == nil {
				name, place := asset.FoldPath(file.Name), project.Display(folder.PathOf(file))
				s.byName[name] = append(s.byName[name], place)
				for _, hash := range slices.Compact([]asset.Hash{file.Hash, file.TextHash}) {
					s.byHash[hash] = append(s.byHash[hash], place)
				}
			}
		}
	}
	return s
}

// problemsOf places a job's error or warnings. Each that names an input which
// was not found says where that file is now.
func (p *pass) problemsOf(j *job, err error) problem.List {
	problems := problem.From(project.Display(j.path()), err)
	for _, input := range j.Inputs {
		for i := range problems {
			if isFile(input.Input) && input.Hash.IsZero() && strings.Contains(problems[i].Message, strconv.Quote(input.Name)) {
				problems[i].Fix = cmp.Or(p.whereIs(j.node, input), problems[i].Fix)
			}
		}
	}
	return problems
}

// whereIs looks for the bytes that the last build read, and else for the name.
func (p *pass) whereIs(n *node, missing cache.Input) string {
	const mostNamed = 3
	wanted := joinPath(n.folder.Path, missing.Name)
	named := p.strays().byName[asset.FoldPath(path.Base(wanted))]
	advice := fmt.Sprintf("%s, or correct the %s", project.Display(wanted), n.file.Kind)
	for _, before := range n.lastInputs() {
		if same := p.strays().byHash[before.Hash]; before.Input == missing.Input && len(same) > 0 {
			likeliest := max(0, slices.IndexFunc(same, func(place string) bool { return slices.Contains(named, place) }))
			return fmt.Sprintf("it is now %s; move it back to %s", same[likeliest], advice)
		}
	}
	if len(named) == 0 {
		return ""
	}
	return fmt.Sprintf("there is a %s; if that is it, move it to %s", strings.Join(named[:min(len(named), mostNamed)], ", and a "), advice)
}

func (n *node) lastInputs() []cache.Input {
	if len(n.previous) == 0 {
		return nil
	}
	return n.previous[0].Inputs
}
