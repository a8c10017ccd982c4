package scan

import (
	"bytes"
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/formats/asset"
)

// AwaitsUse reports whether a file is left out only until something refers to it.
func (f *File) AwaitsUse() bool {
	return f.OnDemand && f.Class == Unshipped && f.LeftOut == shipping.Authoring
}

// takeWanted makes sources of a folder's authoring files that can be cooked and are
// in use. The first build to meet a reference names the file in Options.Wanted.
// From then on it has an entry, which tells every checkout as much before any probe.
func (w *walker) takeWanted(folder *Folder) {
	var entered map[string]bool
	asked := false
	for i := range folder.Files {
		file := &folder.Files[i]
		if !file.AwaitsUse() {
			continue
		}
		if !asked && folder.mayHaveOnDemandEntries() {
			entered = folder.entered()
		}
		asked = true
		named := func(other string) bool { return asset.SamePath(other, folder.PathOf(file)) }
		if entered[file.folded] || slices.ContainsFunc(w.options.Wanted, named) || slices.ContainsFunc(w.options.Arrivals, named) {
			folder.retype(file, w.options.typeOf(file.folded), shipping.Ships)
		}
	}
}

// mayHaveOnDemandEntries spares most folders the parsing of their sidecar.
func (f *Folder) mayHaveOnDemandEntries() bool {
	if f.Sidecar == nil || f.Sidecar.Err != nil {
		return false
	}
	data, _ := f.peekSidecar() // Identity reports a failure.
	text := bytes.ToLower(data)
	return slices.ContainsFunc(f.Files, func(file File) bool {
		return file.AwaitsUse() && bytes.Contains(text, []byte(path.Ext(file.folded)))
	})
}

// WantedError asks for another scan, with these paths in Options.Wanted.
type WantedError []string

func (e WantedError) Error() string { return ErrChanged.Error() }

// Is makes it a kind of ErrChanged.
func (WantedError) Is(other error) bool { return other == ErrChanged }
