// Package cooktest gives the tests of other layers cooked assets to work on.
package cooktest

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/vfs"
)

// Cook builds a project that has these files under assets/, and returns the blob at
// an asset's path. It panics on a failure, so that an example can call it.
func Cook(files fs.FS, assetPath string) []byte {
	data, err := cook(files, assetPath)
	if err != nil {
		panic(err)
	}
	return data
}

func cook(files fs.FS, assetPath string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "cooktest")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.CopyFS(filepath.Join(dir, "assets"), files); err != nil {
		return nil, err
	}
	report, err := cooker.Build(context.Background(), cooker.Options{Dir: dir})
	if err != nil {
		return nil, err
	}
	stack, err := vfs.Open(report.Dir)
	if err != nil {
		return nil, err
	}
	defer func() { _ = stack.Close() }()
	entry, err := stack.Resolve(assetPath)
	if err != nil {
		return nil, err
	}
	data, err := entry.Bytes()
	return blob.Clone(data), err
}
