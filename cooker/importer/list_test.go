package importer_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/formats/asset"
)

// flipbooks cooks a file that holds a pattern into an asset that refers to each frame.
type flipbooks struct{}

func (flipbooks) Spec() importer.Spec {
	return importer.Spec{Name: "flipbook", Kind: asset.Raw, Version: 1, Extensions: []string{".flipbook"}}
}

func (flipbooks) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	frames, err := source.List(string(source.Data))
	job := importer.Job{Cook: func(context.Context) (importer.Result, error) { return importer.Result{}, nil }}
	for _, name := range frames {
		job.Refs = append(job.Refs, importer.Ref{Path: name, Kind: asset.Texture})
	}
	return job, err
}

func ExampleSource_List() {
	files := fstest.MapFS{"fx/smoke.flipbook": {Data: []byte("smoke/*.png")}, "fx/smoke/2.png": {}, "fx/smoke/1.png": {}, "fx/smoke/notes.txt": {}}
	source, err := importertest.Source(flipbooks{}, files, "fx/smoke.flipbook")
	if err != nil {
		log.Fatal(err)
	}
	job, _, err := importertest.Cook(context.Background(), flipbooks{}, source)
	if err != nil {
		log.Fatal(err)
	}
	for _, ref := range job.Refs {
		fmt.Println(ref.Path)
	}
	// Output:
	// smoke/1.png
	// smoke/2.png
}
