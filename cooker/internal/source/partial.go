package source

import (
	"slices"

	"github.com/galley/galley/cooker/internal/base"
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// checkStillPatches fails a table or a level that was a patch, if the base has
// nothing left to patch. Shipped whole, its few changes would replace the game's file.
//
// A level's entry shows that it was one by having adds. A table's shows it by having
// overrides and no raw = true, since the first release marked no patch. That is why
// the build marks a CSV that replaces a raw file when it records its overrides.
func (s *Source) checkStillPatches() {
	set := s.Folder.set
	_, inBase := set.Base.Find(s.PublicID())
	isRaw := s.File.Kind == asset.Raw
	if inBase && !isRaw || len(s.Details.Overrides) == 0 || len(s.Mod.Failures) > 0 || set.Project.Config.Raw.Match(s.Path()) {
		return
	}
	failure := problem.Problem{Path: project.Display(s.Path())}
	switch wasLevelPatch := slices.ContainsFunc(s.Details.Settings, func(value settings.Value) bool { return value.Name == schema.Adds }); {
	case wasLevelPatch && inBase:
		failure.Message = "patches a level that the base now ships as it is, so this file would replace all of it"
		failure.Fix = "write the whole level, and delete adds from its entry in assets.toml"
	case wasLevelPatch:
		failure.Message = "patches a level that the base no longer has"
		failure.Fix = "delete the file, or delete overrides and adds from its entry in assets.toml to ship it as a level of its own"
	case inBase && importers.RawMark(s.File.Name) != nil && !s.isSetRaw():
		failure.Message = "patches a table that the base now ships as it is, so this file would replace all of it"
		failure.Fix = "write the whole table, and set raw = true in its entry in assets.toml"
	default:
		return
	}
	s.Mod = &base.Match{Failures: problem.List{failure}}
}

// isSetRaw looks at the bare setting too, which a raw file's kind does not qualify.
func (s *Source) isSetRaw() bool {
	return slices.Contains(s.Details.Settings, importers.RawSetting) || importers.IsSetRaw(s.written().With(s.Folder.set.Profile...))
}
