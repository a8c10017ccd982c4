package link

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// dangling explains a reference that names nothing.
func dangling(set *source.Set, s *source.Source, ref importer.Ref) problem.Problem {
	noun, name := "asset", ref.ID.String()
	if ref.Kind != 0 {
		noun = ref.Kind.String()
	}
	fix := "add it, or correct the " + s.File.Kind.String()
	if s.File.Kind == asset.Table {
		fix += `; if that column holds no assets, set columns.NAME = "text" for the table in assets.toml`
	}
	deleted, wasDeleted := set.Catalog.TombstoneOf(ref.ID)
	if ref.Path != "" {
		name = strconv.Quote(strings.TrimPrefix(ref.Path, "/"))
		wanted, _, _ := strings.Cut(s.Join(ref.Path), asset.PartSeparator)
		deleted, wasDeleted = set.Catalog.TombstoneAt(wanted)
		fix = cmp.Or(whyNoSource(set, s, ref.Path, wanted), fix)
	}
	if wasDeleted {
		fix = fmt.Sprintf("it was last seen as %s, and deleted; restore it, or correct the %s", deleted.Path, s.File.Kind)
	}
	return problem.Problem{Message: fmt.Sprintf("%s %s not found", noun, name), Fix: fix}
}

// whyNoSource looks for the file that a name was meant for. Wanted is the name's
// path from assets/.
func whyNoSource(set *source.Set, s *source.Source, name, wanted string) string {
	if gap, found := set.Tree.GapAt(wanted); found {
		return gap.Problem().Error()
	}
	if reason := set.Tree.WhyLeftOut(wanted); reason != shipping.Ships {
		return fmt.Sprintf("the file exists, but does not ship: it is %s\n%s", reason, reason.Fix())
	}
	if strings.HasPrefix(wanted, "../") {
		return "that is outside assets/, and only what is in that folder is cooked"
	}
	inside, prefixed := strings.CutPrefix(wanted, project.AssetsName+"/")
	if prefixed && strings.HasPrefix(name, "/") && set.Locate(inside).File != nil {
		return fmt.Sprintf("paths start inside assets/, so write %q", inside)
	}
	for _, other := range set.Tree.Folders {
		if i, found := other.Find(path.Base(wanted)); found && other.Files[i].Class == scan.Source {
			return fmt.Sprintf("there is a %s; copy it to %s, or correct the %s", project.Display(other.PathOf(&other.Files[i])), project.Display(wanted), s.File.Kind)
		}
	}
	return ""
}
