package buildtest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

func TestAPartHasReferencesOfItsOwn(t *testing.T) {
	f := newFixture(t, map[string]string{
		"assets/a.note": "color t.png\nnormal u.png\npart both\nslot 1\nslot 0\npart none\npart one\nslot 1",
		"assets/t.png":  string(picture(1)),
		"assets/u.png":  string(picture(2)),
	})
	check := func(f *fixture) {
		t.Helper()
		all := f.refs("a.note")
		if len(all) != 2 || all[1].Variant.Role != asset.RoleNormal {
			t.Fatalf("the source refers to %v", all)
		}
		for part, want := range map[string][]asset.Ref{"both": {all[1], all[0]}, "none": nil, "one": {all[1]}} {
			if got := f.refs("a.note#raw/" + part); !slices.Equal(got, want) {
				t.Errorf("%s refers to %v, want %v", part, got, want)
			}
		}
	}
	f.build()
	check(f)
	// The memo and the cache each keep the slots.
	for _, lost := range []string{"build", ".cook/memo-desktop"} {
		f.must(os.RemoveAll(f.path(lost)))
		if report := f.build(); report.Cooked != 0 {
			t.Errorf("without %s: %+v", lost, report)
		}
		check(f)
	}

	mod := f.mod("", map[string]string{"assets/a.note": f.files("assets/a.note")[""] + "\nchanged"})
	mod.build()
	check(mod)
}

func TestAPartsSlotMustBeAReference(t *testing.T) {
	for _, slot := range []string{"1", "-1"} {
		f := newFixture(t, map[string]string{"assets/a.note": "color t.png\npart p\nslot " + slot, "assets/t.png": string(picture(1))})
		if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.Contains(err.Error(), `"raw/p" reference `+slot+", and its job has 1") {
			t.Errorf("slot %s: %v", slot, err)
		}
	}
}

func TestAnEmbeddedImageGoesToTheImporterOfItsFormat(t *testing.T) {
	const avif = "\x00\x00\x00\x00ftypavif"
	holder := probing{importer.Spec{Name: "holder", Kind: noteKind, Extensions: []string{".holder"}}, func(*importer.Source) importer.Job {
		job := giving([]byte("holder"))
		job.Images = []importer.Image{{Part: "texture/png", Data: picture(1)}, {Part: "texture/avif", Data: []byte(avif)}}
		job.Refs = []importer.Ref{{Part: "texture/avif", Use: asset.Variant{Role: asset.RoleNormal}}}
		return job
	}}
	studio := func(kind asset.Kind) importer.Importer {
		return probing{importer.Spec{Name: "avif", Kind: kind, Version: 1, Extensions: []string{".avif"}}, func(source *importer.Source) importer.Job {
			texture, _ := ktx2.New(ktx2.Shape{Format: ktx2.RGBA8, Width: 4, Height: 4, Levels: 1})
			copy(texture.Level(0), fmt.Sprint("the studio's ", source.Variant.Role))
			return giving(texture.Bytes())
		}}
	}
	f := newFixture(t, map[string]string{"assets/a.holder": "a"})
	for _, importers := range [][]importer.Importer{{holder}, {holder, studio(asset.Raw)}} {
		f.options.Importers = importers
		if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.Contains(err.Error(), "a.holder#texture/avif: the file is an AVIF") {
			t.Errorf("with no importer of AVIF textures: %v", err)
		}
	}
	f.options.Importers = []importer.Importer{holder, studio(asset.Texture)}
	f.options.Check = true
	for range 2 { // The second check starts from the memo.
		f.build()
		if got := f.published(); !strings.Contains(got["a.holder#texture/avif"], "the studio's normal") || strings.Contains(got["a.holder#texture/png"], "studio") {
			t.Errorf("published %q", got)
		}
	}
}

func TestAnImageCooksAgainWhenAMaterialFirstUsesIt(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "", "assets/t.png": string(picture(1))})
	f.build()
	f.write("assets/a.note", "color t.png")
	for _, cooked := range []int{2, 0} {
		if report := f.build(); report.Cooked != cooked {
			t.Errorf("got %+v", report)
		}
		f.equalsClean()
	}
}

func TestATextureMayNeitherReferNorEmbed(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.sheet": "a", "assets/t.png": string(picture(1))})
	for _, job := range []importer.Job{{Refs: []importer.Ref{{Path: "t.png"}}}, {Images: []importer.Image{{Part: "texture/1", Data: picture(1)}}}} {
		spec := importer.Spec{Name: "sheet", Kind: asset.Texture, Extensions: []string{".sheet"}}
		f.options.Importers = []importer.Importer{probing{spec, func(*importer.Source) importer.Job { return job }}}
		if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.Contains(err.Error(), "that kind can have neither") {
			t.Errorf("got %v", err)
		}
	}
}
