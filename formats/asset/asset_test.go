package asset_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
)

// The output is what Python's uuid.uuid5 gives for the same parent and name.
func ExampleID_Part() {
	hero := asset.MustParseID("0f8fad5b-d9cb-469f-a165-70867728950e")
	fmt.Println(hero.Part("clip/Walk"))
	// Output: efed73a4-7e37-5e66-b94f-e122d8f145b2
}

func TestPathRule(t *testing.T) {
	for typed, want := range map[string]string{`.\Props\oak.glb`: "Props/oak.glb", "/a//b/../c": "a/c", "e\u0301": "\u00e9", "": ".", "../a": "", `a\..\..`: "", "a\x00": "", "\xff": ""} {
		if got, err := asset.CleanPath(typed); got != want || (err != nil) != (want == "") {
			t.Errorf("CleanPath(%q) = %q, %v; want %q", typed, got, err, want)
		}
	}
	for _, pair := range [][2]string{{"Oak.GLB", "oak.glb"}, {"E\u0301", "\u00e9"}, {"ΟΔΟΣ", "οδος"}} {
		if asset.FoldPath(pair[0]) != asset.FoldPath(pair[1]) {
			t.Errorf("%q do not fold alike", pair)
		}
	}
	if asset.FoldPath("é") == asset.FoldPath("e") {
		t.Error("folding dropped an accent")
	}
	// Stored packs hash these forms, so no update of the library may change them.
	if got := asset.FoldPath("Straße/ﬁİᾈ/\u13a0\uab71"); got != "strasse/fii\u0307\u1f00ι/\uab70\u13a1" {
		t.Errorf("a path folds to %+q", got)
	}
}

// Every short name over these letters passes the quick test only if it is clean.
func TestCleanPathAgreesWithTheLibrary(t *testing.T) {
	const letters = "a./\\"
	for number := range 1 << 13 {
		name := ""
		for rest := number; rest > 1; rest /= len(letters) {
			name += string(letters[rest%len(letters)])
		}
		want := path.Clean(strings.TrimLeft(strings.ReplaceAll(name, `\`, "/"), "/"))
		if got, err := asset.CleanPath(name); got != want && (err == nil || !strings.HasPrefix(want+"/", "../")) {
			t.Fatalf("CleanPath(%q) = %q, %v; want %q", name, got, err, want)
		}
	}
	for at := range 20 {
		if name := strings.Repeat("a", at) + "\x80" + strings.Repeat("a", 19-at); asset.IsASCII(name) || !asset.IsASCII(name[:at]) {
			t.Errorf("IsASCII is wrong about %q", name)
		}
	}
}

func TestKindsAreTheirNames(t *testing.T) {
	for name, kind := range map[string]asset.Kind{"raw": asset.Raw, "model": asset.Model, "clip": asset.Clip, "texture": asset.Texture, "table": asset.Table, "level": asset.Level, "shader": asset.Shader} {
		if parsed, err := asset.ParseKind(name); parsed != kind || err != nil || kind.String() != name {
			t.Errorf("%s: %v, %v", name, parsed, err)
		}
	}
	for _, name := range []string{"", "ninechars", "a b", "Model"} {
		if _, err := asset.ParseKind(name); err == nil {
			t.Errorf("%q passed", name)
		}
	}
}
