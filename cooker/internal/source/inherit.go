package source

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/base"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Inherited is what a mod's source takes from the asset that it replaces.
type Inherited struct {
	// Values are named with their kinds.
	settings.Values
	// Warnings are about the settings that it cannot take.
	Warnings problem.List
	// Marks are the settings that its entry needs once it records what it overrides.
	Marks settings.Values
}

var (
	// byName has the settings that pick a model's nodes and clips by their names.
	byName = settings.Schema{{Name: "model.clips.*"}, {Name: "model.keep_clips"}, {Name: "model.drop_nodes"}}
	// applied has those that an export has been through, and that would alter it again.
	applied = append(settings.Schema{{Name: "model.scale"}, {Name: "texture.flip_green"}}, byName...)
)

func among(fields settings.Schema) func(settings.Value) bool {
	return func(value settings.Value) bool {
		_, found := fields.Field(value.Name)
		return found
	}
}

// override matches a mod's source with the base, and gives it the settings of what it replaces.
func (s *Source) override(known settings.Schema) {
	set := s.Folder.set
	s.Mod = new(s.match(s.Details))
	if s.Mod.ShipsRaw {
		s.File.Type = set.Importers.Raw
	} else if s.Mod.Sprite {
		s.File.Type = set.Importers.AsSprite(s.File)
	}
	s.checkStillPatches()
	entry, found := set.Base.Find(s.PublicID())
	if !found || len(s.Mod.Overrides) == 0 {
		return
	}
	values, refused := set.Base.Settings(entry, known.Check)
	s.Inherited = &Inherited{Values: values}
	for _, fault := range refused {
		s.Inherited.Warnings = append(s.Inherited.Warnings, problem.Problem{
			Path:    project.Display(s.Path()),
			Code:    codes.BaseSetting,
			Message: "cannot take a setting of the base's " + entry.Path() + ": " + fault.Message,
			Fix:     "build the mod with the cook that made the game",
		})
	}
	if entry.Kind() == asset.Raw {
		s.Inherited.Marks = importers.RawMark(s.File.Name)
	}
	if base.ExportIsAltered(entry) {
		s.allowForExport()
	}
}

// allowForExport keeps a file from `cook override` from being scaled, flipped, cut
// down or renamed a second time.
//
// Its entry says that it is one. The first release did not mark them, so a .glb or
// .png whose entry has overrides and no mark is taken for one too. That is why the
// build marks the other files of those types when it records their overrides.
func (s *Source) allowForExport() {
	mark := s.Details.Settings.String(schema.Exported)
	inDoubt := mark == "" && slices.Contains([]string{".glb", ".png"}, strings.ToLower(path.Ext(s.File.Name)))
	if mark == "true" || inDoubt && len(s.Details.Overrides) > 0 {
		s.Inherited.Values = slices.DeleteFunc(s.Inherited.Values, among(applied))
	} else if inDoubt {
		s.Inherited.Marks = settings.Values{{Name: schema.Exported, Type: settings.Bool, Text: strconv.FormatBool(false)}}
	}
	if mark == "true" && s.File.Kind == asset.Texture {
		// It has glTF's convention, whatever its name says.
		s.Inherited.Values = s.Inherited.With(settings.Value{Name: "texture.flip_green", Type: settings.Bool, Text: strconv.FormatBool(false)})
	}
}

// InheritsNames reports whether the only settings that name the source's nodes and
// clips are the base's. Those were written for another file, and need not match.
func (s *Source) InheritsNames() bool {
	if s.Inherited == nil {
		return false
	}
	return !slices.ContainsFunc(s.written().With(s.Folder.set.Profile...), among(byName))
}

// SetsScale reports whether the project's assets.toml gives a model its scale.
func (s *Source) SetsScale() bool { return s.written().String("model.scale") != "" }
