package importers

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/internal/importers/table"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

// A Godot game's translations that are no valid table ship as they are. That is judged
// once, when the file gets its id, and is written in its entry. Judged in every build,
// it would let a typo turn a table raw, and differ between checkouts that have Godot's
// generated files and those that do not.

// SetRaw is why a table ships raw that has the setting for it.
var SetRaw = &Foreign{
	Reason: "assets.toml sets raw = true, as it does for Godot's translations that are no valid table",
	Fix:    "to cook it as a table, or see what is wrong with it, set raw = false",
}

// RawSetting makes a table's file ship as it is.
var RawSetting = settings.Value{Name: table.RawSetting, Type: settings.Bool, Text: "true"}

// RawMark returns RawSetting for a file with the name of a table, and otherwise nil.
func RawMark(name string) settings.Values {
	if !slices.Contains(table.Importer{}.Spec().Extensions, strings.ToLower(path.Ext(name))) {
		return nil
	}
	return settings.Values{RawSetting}
}

// IsSetRaw takes a table's settings, each named with its kind.
func IsSetRaw(written settings.Values) bool {
	return written.Bool(asset.Table.String() + "." + table.RawSetting)
}

// FirstSettings has, by kind, what gives the entry of a new source its settings. It
// serves one tree.
func (t *Table) FirstSettings() map[asset.Kind]func(*scan.Tree, *scan.Folder, *scan.File) settings.Values {
	var once sync.Once
	var isGodots bool
	forTable := func(tree *scan.Tree, folder *scan.Folder, file *scan.File) settings.Values {
		once.Do(func() { isGodots = holdsGodotFiles(tree) })
		if !isGodots || t.ForFile(file).Foreign != foreign[table.Importer{}] {
			return nil
		}
		data, err := folder.Read(file, nil)
		if err != nil || !table.IsFlawedTranslations(data) {
			return nil
		}
		return settings.Values{RawSetting}
	}
	return map[asset.Kind]func(*scan.Tree, *scan.Folder, *scan.File) settings.Values{asset.Table: forTable}
}

// holdsGodotFiles looks for a project, a sidecar or compiled translations, of any
// version of Godot.
func holdsGodotFiles(tree *scan.Tree) bool {
	isGodots := func(file scan.File) bool {
		return file.Name == "engine.cfg" || slices.Contains([]string{".godot", ".import", ".translation", ".xl"}, path.Ext(file.Name))
	}
	return slices.ContainsFunc(tree.Folders, func(folder *scan.Folder) bool { return slices.ContainsFunc(folder.Files, isGodots) })
}
