package importers_test

import (
	"context"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/formats/asset"
)

// studio is an importer that only claims extensions.
type studio struct {
	spec importer.Spec
}

func (s studio) Spec() importer.Spec { return s.spec }

func (studio) Probe(context.Context, *importer.Source) (importer.Job, error) {
	return importer.Job{}, nil
}

func TestWhichImporterGetsAnEmbeddedImage(t *testing.T) {
	const png, jpeg, tiff, qoi = "\x89PNG", "\xff\xd8\xff", "II*\x00", "qoif"
	for _, c := range []struct {
		kind                   asset.Kind
		extension, image, want string
	}{
		{asset.Texture, ".png", png, "studio"},
		{asset.Texture, ".png", jpeg, "texture"},
		{asset.Texture, ".png", tiff, "texture"},
		{asset.Texture, ".png", qoi, "studio"},
		{asset.Texture, ".jpg", jpeg, "studio"},
		{asset.Texture, ".jpeg", jpeg, "studio"},
		{asset.Texture, ".tiff", tiff, "studio"},
		{asset.Texture, ".tiff", png, "texture"},
		{asset.Raw, ".png", png, "texture"},
	} {
		table := importers.New([]importer.Importer{studio{spec: importer.Spec{Name: "studio", Kind: c.kind, Extensions: []string{c.extension}}}})
		if got := table.ForImage(importers.ImageFormat([]byte(c.image))).Name; got != c.want {
			t.Errorf("beside an importer of %s from %s, %q goes to %s, want %s", c.kind, c.extension, c.image, got, c.want)
		}
	}
}
