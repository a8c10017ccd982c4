package buildtest

import (
	"slices"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

func TestAnImageIsCookedForEachUseAndTheSettingWins(t *testing.T) {
	f := newFixture(t, map[string]string{
		"assets/a.note": "normal both.png\ncolor both.png\ncolor used_normal.png\ncolor set/t.png", "assets/set/assets.toml": "[defaults]\ntexture.role = 'data'\n",
		"assets/both.png": string(picture(1)), "assets/used_normal.png": string(picture(2)), "assets/set/t.png": string(picture(3)), "assets/unused_normal.png": string(picture(4)),
	})
	stack, err := vfs.Open(f.build().Dir)
	f.must(err)
	defer func() { f.must(stack.Close()) }()
	for name, want := range map[string][]asset.Role{
		"both.png": {asset.RoleColor, asset.RoleNormal}, "used_normal.png": {asset.RoleColor}, "set/t.png": {asset.RoleData}, "unused_normal.png": {asset.RoleNormal},
	} {
		var got []asset.Role
		entry, _ := stack.FindPath(name)
		for _, one := range entry.Variants() {
			got = append(got, one.Variant().Role)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s is cooked as %v, want %v", name, got, want)
		}
	}
	var linked []asset.Role
	note, _ := stack.FindPath("a.note")
	for _, ref := range note.Refs() {
		linked = append(linked, ref.Variant.Role)
	}
	if want := []asset.Role{asset.RoleNormal, asset.RoleColor, asset.RoleColor, asset.RoleData}; !slices.Equal(linked, want) {
		t.Errorf("the slots hold %v, want %v", linked, want)
	}
}
