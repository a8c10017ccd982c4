package editor

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/layout"
)

type saveItem struct {
	Copy param.Label `json:"copy,omitempty" jsonschema:"write to this new .level.toml under assets/ instead, and go on editing the first"`
}

type saved struct {
	File string `json:"file"`
	// Written is false if the file already had these bytes.
	Written bool `json:"written"`
}

func (c *call) save(item *saveItem) (saved, error) {
	data := c.encode()
	if len(data) > leveldoc.MaxSourceSize {
		return saved{}, fmt.Errorf("the level would be larger than the limit of %d MiB; delete some entities", leveldoc.MaxSourceSize>>20)
	}
	if item.Copy != "" {
		return c.saveCopy(string(item.Copy), data)
	}
	hash := asset.Sum(data)
	answer := saved{c.source.String(), hash != c.onDisk}
	err := c.log.Exclusively(c.ctx, func() error {
		if !answer.Written {
			return c.checkDisk()
		}
		if info, err := os.Stat(c.source.file); err == nil && info.Mode().Perm()&0o222 == 0 {
			return fmt.Errorf("%s is read-only; check it out, or make it writable", c.source)
		}
		return disk.Disk{}.Replace(c.source.file, disk.Durable, func(w io.Writer) error {
			if _, err := w.Write(data); err != nil {
				return err
			}
			return c.checkDisk() // as late as it can be
		})
	})
	if err != nil {
		return saved{}, err
	}
	c.onDisk = hash
	if err := c.log.Clear(); err != nil {
		c.warnings.add(fmt.Sprintf("the old autosave could not be deleted: %v", err))
	}
	return answer, nil
}

// checkDisk fails unless the file is as it was last read or written.
func (e *Editor) checkDisk() error {
	data, err := e.source.read()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf(`%s was moved or deleted, so nothing was saved; save with "copy" writes a new file`, e.source)
	case err == nil && asset.Sum(data) != e.onDisk:
		return fmt.Errorf(`%s changed on disk, so nothing was saved; reload merges your edits into it, and save with "copy" writes a new file`, e.source)
	}
	return err
}

func (c *call) saveCopy(name string, data []byte) (saved, error) {
	path, err := asset.CleanPath(name)
	path = strings.TrimPrefix(path, layout.AssetsName+"/")
	if err != nil || !hasExtension(path, levelExtension) {
		return saved{}, fmt.Errorf("a copy is a path under assets/ that ends in %s", levelExtension)
	}
	file := c.source.under(path)
	if _, err := os.Lstat(file); err == nil {
		return saved{}, fmt.Errorf("%s already exists", path)
	}
	return saved{layout.AssetsName + "/" + path, true}, disk.Disk{}.Output(file, disk.Bytes(data))
}
