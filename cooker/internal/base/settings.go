package base

import (
	"slices"
	"strconv"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
	"github.com/galley/galley/vfs"
)

// Settings returns those with which an asset of the base was cooked, each named
// with its kind. The base may be a stranger's, or a later cooker's, so each that
// check refuses is a problem instead.
func (b *Base) Settings(entry vfs.Entry, check func(settings.Value) error) (settings.Values, problem.List) {
	item, err := entry.Item()
	if err != nil {
		return nil, problem.From("", err)
	}
	if item.Settings == "" {
		return b.shownSettings(entry), nil
	}
	written, err := tomldoc.Parse([]byte(item.Settings))
	if err != nil {
		return nil, problem.From("", err)
	}
	return tomlsettings.Read(written.Root.Children, check)
}

// shownSettings serves a base of the first release, which kept no settings. It
// returns those that a texture's bytes show, or that all of a model's images do.
func (b *Base) shownSettings(entry vfs.Entry) (shown settings.Values) {
	if entry.Kind() != asset.Model {
		return shownBy(entry)
	}
	images := slices.DeleteFunc(b.stack.Parts(entry.ID()), func(part vfs.Entry) bool { return part.Kind() != asset.Texture })
	for i, image := range images {
		own := shownBy(image)
		if i == 0 {
			shown = own
		}
		shown = slices.DeleteFunc(shown, func(value settings.Value) bool { return !slices.Contains(own, value) })
	}
	return shown
}

// shownBy relies on two rules of that release: a texture gave no reason for its
// format, and it was exact, or without mips, only by a setting.
func shownBy(entry vfs.Entry) (shown settings.Values) {
	texture, isTexture := openTexture(entry)
	if !isTexture || texture.Origin().Reason != ktx2.NoReason {
		return nil
	}
	if _, compressed := texture.Format.Blocks(); !compressed {
		shown = shown.With(settings.Value{Name: "texture.format", Type: settings.String, Text: "rgba8"})
	}
	if max(texture.Width, texture.Height) > 1 {
		shown = shown.With(settings.Value{Name: "texture.mips", Type: settings.Bool, Text: strconv.FormatBool(texture.Levels > 1)})
	}
	return shown
}

func openTexture(entry vfs.Entry) (texture ktx2.Texture, isTexture bool) {
	if entry.Kind() != asset.Texture {
		return texture, false
	}
	data, err := entry.Bytes()
	if err == nil {
		texture, err = ktx2.Open(data)
	}
	return texture, err == nil
}

// ExportIsAltered reports whether the export of an asset differs from its source by
// settings that were applied to it. So it is with a model, and with a normal map.
func ExportIsAltered(entry vfs.Entry) bool {
	return entry.Kind() == asset.Model || entry.Variant().Role == asset.RoleNormal
}
