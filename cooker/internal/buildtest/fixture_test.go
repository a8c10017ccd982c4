// Package buildtest tests the phases together, on projects in temporary folders.
package buildtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/watch"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/scratch"
	"github.com/galley/galley/vfs"
)

// notes imports ".note" files, in which each line is an order to the importer:
// "read NAME", "list PATTERN" to read what matches,
// "normal NAME" or "color NAME" to use a texture,
// "embed N", "part NAME", "slot N" for the last part, "warn NAME" about an input,
// "fail" or "panic". The blob is all that it was given.
type notes struct {
	// during is called in each Cook.
	during func(ctx context.Context, source *importer.Source)
}

const noteKind asset.Kind = 'n' | 'o'<<8 | 't'<<16 | 'e'<<24

func (notes) Spec() importer.Spec {
	return importer.Spec{
		Name: "note", Kind: noteKind, Version: 1, Text: true, Extensions: []string{".note"}, InputExtensions: []string{".inc"},
		Settings: settings.Schema{{Name: "level", Type: settings.Int, Default: "0", Max: 9}},
	}
}

func (n notes) Probe(_ context.Context, source *importer.Source) (job importer.Job, err error) {
	var reads []string
	result := importer.Result{Data: fmt.Appendf(nil, "%s level %d", source.Data, source.Settings.Int("level"))}
	for line := range strings.Lines(string(source.Data)) {
		switch order, name, _ := strings.Cut(strings.TrimSpace(line), " "); order {
		case "read":
			reads = append(reads, name)
		case "normal", "color":
			job.Refs = append(job.Refs, importer.Ref{Path: name, Kind: asset.Texture, Use: asset.Variant{Role: asset.RoleNamed(order)}})
		case "embed":
			job.Images = []importer.Image{{Part: "texture/1", Data: picture(len(name))}}
		case "part":
			result.Parts = append(result.Parts, importer.Part{Name: "raw/" + name, Kind: asset.Raw, Data: []byte(name)})
		case "slot":
			part := &result.Parts[len(result.Parts)-1]
			slot, _ := strconv.Atoi(name)
			part.Slots = append(part.Slots, slot)
		case "list":
			names, err := source.List(name)
			if err != nil {
				return job, err
			}
			result.Data = fmt.Appendf(result.Data, " listed %s", names)
			reads = append(reads, names...)
		case "warn":
			result.Warnings = append(result.Warnings, problem.Problem{Input: name, Line: 1, Message: "told to warn"})
		case "fail":
			return job, errors.New("told to fail")
		case "panic":
			source.Pool.For(4, func(int) { panic("told to") })
		}
	}
	job.Cook = func(ctx context.Context) (importer.Result, error) {
		if n.during != nil {
			n.during(ctx, source)
		}
		for _, name := range reads {
			data, err := source.Read(name)
			result.Data = fmt.Appendf(result.Data, " [%s|%v]", data, err)
		}
		return result, nil
	}
	return job, nil
}

// picture returns a PNG that serves as a colour or as a normal map.
func picture(seed int) []byte {
	pixels := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	for i := range pixels.Pix {
		pixels.Pix[i] = []byte{byte(120 + seed), byte(100 + i), 250, 255}[i%4]
	}
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.NoCompression}).Encode(&encoded, pixels)
	return encoded.Bytes()
}

// fixture is a project in a temporary folder.
type fixture struct {
	*testing.T
	options pipeline.Options
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	return fixtureIn(t, scratch.Dir(t), files)
}

func fixtureIn(t *testing.T, dir string, files map[string]string) *fixture {
	f := &fixture{t, pipeline.Options{Dir: dir, Importers: []importer.Importer{notes{}}}}
	f.must(os.MkdirAll(f.path("assets"), 0o777))
	for name, content := range files {
		f.write(name, content)
	}
	return f
}

// sampleFiles use every feature of the pipeline.
func sampleFiles() map[string]string {
	return map[string]string{
		"assets/a.note":       "read data.inc\ncolor art/t.png\npart p\n",
		"assets/data.inc":     "one",
		"assets/art/b.note":   "normal t.png\nembed x\n",
		"assets/art/t.png":    string(picture(1)),
		"assets/art/text.txt": "text",
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) path(name string) string { return filepath.Join(f.options.Dir, name) }

func (f *fixture) write(name, content string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o777))
	f.must(os.WriteFile(f.path(name), []byte(content), 0o666))
}

func (f *fixture) build() *report.Report {
	f.Helper()
	report, err := pipeline.Build(f.Context(), f.options)
	f.must(err)
	return report
}

// watchOnce runs one build of a watch.
func (f *fixture) watchOnce() *report.Report {
	result, _ := watch.Build(f.Context(), f.options)
	return result
}

// mod packs the project, and returns a mod of it with more lines in its [mod] table.
func (f *fixture) mod(lines string, files map[string]string) *fixture {
	f.Helper()
	_, err := pipeline.Pack(f.Context(), f.options, pipeline.PackOptions{File: f.path("game.pak")})
	f.must(err)
	mod := newFixture(f.T, files)
	mod.write("cook.toml", fmt.Sprintf("[mod]\nid = 'mod'\nversion = '1.0.0'\nbase = [%q]\n%s", filepath.ToSlash(f.path("game.pak")), lines))
	return mod
}

// clone copies the named files and folders to a new project.
func (f *fixture) clone(names ...string) *fixture {
	f.Helper()
	other := &fixture{f.T, pipeline.Options{Dir: scratch.Dir(f.T), Importers: []importer.Importer{notes{}}, Profile: f.options.Profile}}
	for _, name := range names {
		for file, content := range f.files(name) {
			other.write(filepath.Join(name, file), content)
		}
	}
	f.must(os.MkdirAll(other.path("assets"), 0o777))
	return other
}

// files reads everything at or below a name.
func (f *fixture) files(name string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(f.path(name), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path)
			files[strings.TrimPrefix(path, f.path(name))] = string(data)
		}
		return nil
	})
	return files
}

// published returns the bytes of each asset that a game would see.
func (f *fixture) published() map[string]string {
	f.Helper()
	stack, err := vfs.Open(f.path("build/desktop"))
	f.must(err)
	defer func() { f.must(stack.Close()) }()
	blobs := map[string]string{}
	for _, entry := range stack.Entries() {
		for _, variant := range entry.Variants() {
			f.must(variant.Verify())
			data, err := variant.Bytes()
			f.must(err)
			blobs[strings.Clone(entry.Path())] += string(data)
		}
	}
	return blobs
}

// refs returns what a published asset's slots are linked to.
func (f *fixture) refs(name string) []asset.Ref {
	f.Helper()
	stack, err := vfs.Open(f.path("build/desktop"))
	f.must(err)
	defer func() { f.must(stack.Close()) }()
	entry, err := stack.Resolve(name)
	f.must(err)
	return slices.Clone(entry.Refs())
}

// equalsClean fails unless the build folder is, file for file, that of a fresh checkout.
func (f *fixture) equalsClean() {
	f.Helper()
	clean := f.clone("assets", "cook.toml")
	clean.options.Frozen, clean.options.Jobs = true, 1
	clean.build()
	if got, want := f.files("build/desktop"), clean.files("build/desktop"); !maps.Equal(got, want) {
		f.Fatalf("the build differs from a clean one:\n%q\n%q", f.published(), clean.published())
	}
}
