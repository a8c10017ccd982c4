package cooker_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
)

// layers is a studio's importer of a kind that is left out by default. It always warns.
type layers struct{}

const flattened problem.Code = "flattened"

func (layers) Spec() importer.Spec {
	return importer.Spec{Name: "layers", Kind: asset.Raw, Extensions: []string{".kra"}, Codes: []problem.Code{flattened}}
}

func (layers) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	return importer.Job{Cook: func(context.Context) (importer.Result, error) {
		return importer.Result{Data: source.Data, Warnings: problem.List{{Code: flattened, Message: "layers are merged"}}}, nil
	}}, nil
}

func TestAllowTakesAStudiosCode(t *testing.T) {
	options := cooker.Options{Dir: t.TempDir(), Importers: []importer.Importer{layers{}}}
	err := os.CopyFS(options.Dir, fstest.MapFS{
		"cook.toml":           {Data: []byte(`allow = ["flattened:bought"]`)},
		"assets/bought/a.kra": {Data: []byte("a")},
		"assets/own.kra":      {Data: []byte("own")},
	})
	if err != nil {
		t.Fatal(err)
	}
	report, err := cooker.Build(t.Context(), options)
	if err != nil || report.Assets != 2 || len(report.Warnings) != 1 || report.Warnings[0].Path != "assets/own.kra" {
		t.Errorf("got %+v and %v, want two assets, and a warning about own.kra alone", report, err)
	}
	options.Importers = nil
	if _, err := cooker.Build(t.Context(), options); err == nil || !strings.Contains(err.Error(), `no warning has the code "flattened"`) {
		t.Errorf("without the importer, got %v", err)
	}
}
