package cooker

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/budget"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// recorder is the handle through which one import reads. It notes what was
// read and what was not found.
type recorder struct {
	pass *pass
	node *node
	// memory grows with each file that is read, until the probe has estimated the whole.
	memory    *budget.Claim
	estimated atomic.Bool

	mutex  sync.Mutex
	inputs map[importer.Input]asset.Hash
	// err is the first failure other than absence. The job fails with it even if
	// the importer goes on, since no key could describe that result.
	err error
}

// expect claims the memory that a probe has estimated, if it has.
func (r *recorder) expect(memory int64) error {
	if memory <= 0 {
		return nil
	}
	r.estimated.Store(true)
	return r.memory.Resize(r.pass.ctx, memory)
}

func (r *recorder) read(input importer.Input) ([]byte, error) {
	if _, file := r.pass.scannedInput(r.node, input); file != nil && !r.estimated.Load() {
		if err := r.memory.Grow(r.pass.ctx, file.Size); err != nil {
			return nil, err
		}
	}
	data, hash, err := r.pass.readInput(r.node, input)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if before, seen := r.inputs[input]; seen && before != hash && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		err = scan.ErrChanged
	}
	switch {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist):
		err = fs.ErrNotExist // With no path, which could reach a cached warning.
	case r.err == nil:
		r.err = fmt.Errorf("%q %w", input.Name, project.Cause(err))
		fallthrough
	default:
		return nil, project.Cause(err)
	}
	if r.inputs == nil {
		r.inputs = map[importer.Input]asset.Hash{}
	}
	r.inputs[input] = hash
	return data, err
}

// list returns the inputs in an order that does not depend on that of reading.
func (r *recorder) list() []cache.Input {
	var list []cache.Input
	for input, hash := range r.inputs {
		list = append(list, cache.Input{Input: input, Hash: hash})
	}
	slices.SortFunc(list, func(a, b cache.Input) int {
		if a.Space != b.Space {
			return int(a.Space) - int(b.Space)
		}
		return strings.Compare(a.Name, b.Name)
	})
	return list
}

// hashInput returns an input's present hash, without reading a scanned file.
func (p *pass) hashInput(n *node, input importer.Input) (asset.Hash, error) {
	if _, file := p.scannedInput(n, input); file != nil {
		return inputHash(file, input), file.Err
	}
	_, hash, err := p.readInput(n, input)
	if errors.Is(err, fs.ErrNotExist) {
		return asset.Hash{}, nil
	}
	return hash, err
}

func inputHash(file *scan.File, input importer.Input) asset.Hash {
	if input.Space == importer.TextFile {
		return file.TextHash
	}
	return file.Hash
}

func (p *pass) readInput(n *node, input importer.Input) (data []byte, hash asset.Hash, err error) {
	holder, file := p.scannedInput(n, input)
	limit := p.registry.importers[n.file.Importer].spec.MaxInputSize
	switch {
	case file != nil:
		if err = scan.CheckSize(file.Size, limit); err == nil {
			data, err = holder.Read(file, p.pool)
		}
	case input.Space == importer.Config:
		if data, err = p.project.Config.Table(input.Name); data == nil && err == nil {
			err = fs.ErrNotExist
		}
	case input.Space == importer.Base:
		data, err = p.base.read(n, input.Name)
	case input.Space == importer.Identified:
		err = fs.ErrNotExist
	default:
		data, err = p.readUnscanned(joinPath(n.folder.Path, input.Name), limit)
	}
	if input.Space == importer.TextFile {
		data = scan.WithLF(data)
	}
	switch {
	case err != nil:
		return nil, hash, err
	case file != nil:
		return data, inputHash(file, input), nil
	}
	return data, asset.Sum(data), nil
}

func isFile(input importer.Input) bool {
	return input.Space == importer.File || input.Space == importer.TextFile
}

// scannedInput finds an input that the scan has hashed, if it is one.
func (p *pass) scannedInput(n *node, input importer.Input) (*scan.Folder, *scan.File) {
	if id, identified := input.ID(); identified {
		if source := p.byID()[id].node; source != nil {
			return source.folder.Folder, source.file
		}
	}
	if !isFile(input) {
		return nil, nil
	}
	if found := p.locate(n, input.Name); found.folder != nil && found.file().Class >= scan.Input {
		return found.folder, found.file()
	}
	return nil, nil
}

var errOutside = errors.New("is outside the project, and a cook reads nothing there")

// readUnscanned reads a file that is in the project but that the scan did not
// hash: beside assets/, ignored, or of no known type.
func (p *pass) readUnscanned(assetPath string, limit uint32) ([]byte, error) {
	fromRoot := path.Join(project.AssetsName, assetPath)
	if fromRoot == ".." || strings.HasPrefix(fromRoot, "../") {
		return nil, errOutside
	}
	name := p.project.Root
	for element := range strings.SplitSeq(fromRoot, "/") {
		// Nothing under .git, nor a .env, may find its way into a pack.
		if project.Hidden(element) {
			return nil, errors.New("is a hidden or temporary file, and a cook reads none")
		}
		if strings.HasPrefix(assetPath, "../") {
			p.dependOn(name)
		}
		found, err := findInFolder(name, element)
		if err != nil {
			return nil, err
		}
		if name, err = scan.Confine(p.project, found); err != nil {
			return nil, err
		}
	}
	return scan.ReadFile(name, limit)
}

// findInFolder looks up one name on disk by the path rule.
func findInFolder(dir, name string) (string, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", fs.ErrNotExist
	}
	if exact := filepath.Join(dir, name); filepath.IsLocal(name) {
		if _, err := os.Lstat(exact); err == nil {
			return exact, nil
		}
	}
	listed, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	folded := asset.FoldPath(name)
	for _, file := range listed {
		if asset.FoldPath(file.Name()) == folded {
			return filepath.Join(dir, file.Name()), nil
		}
	}
	return "", fs.ErrNotExist
}
