// Package publish writes a build folder.
//
// Three things hold. A game sees the old build or the new one, whole. Nothing
// that a game may have mapped is overwritten. And the folder's files depend on
// its items alone, not on the builds before. So blobs and index entries are cut
// into immutable files at places that their own content picks, the files that
// are not there yet are written and synced, the small root is swapped, and only
// then are the other files deleted.
package publish

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/disk"
)

// Build is what to publish, and where.
type Build struct {
	Dir string
	// StateFile remembers which of the folder's files are known to be sound.
	StateFile string
	// Tool is the cooker's identity. What another cooker wrote is checked again.
	Tool   asset.Hash
	Header pack.Header
	// Items are in an order that keeps a source's items together, and that an
	// edit disturbs little. Publish sets their Segment and Offset.
	Items []pack.Item
	// WriteBlob writes the bytes of an item that the folder lacks, or returns a LostError.
	WriteBlob func(io.Writer, *pack.Item) error
	// Gather, if set, is first told of the items that are sure to be written.
	Gather func([]*pack.Item) error
	Pool   *work.Pool
	Disk   disk.Disk
}

// LostError lists the blobs that WriteBlob did not have. Nothing was published.
type LostError []asset.Hash

func (e LostError) Error() string {
	return "the cache loses what is put in it; check its disk, or give another --cache-dir"
}

// Folder is a published build.
type Folder struct {
	// Changed says that a file had to be written.
	Changed bool

	build    *Build
	segments []segment
	firsts   firsts
	// numbers has the segment of each blob's first item. An item's own Segment
	// counts within its part of the index.
	numbers []uint32
	known   *knownFiles

	mutex sync.Mutex
	lost  LostError
}

// Publish makes b.Dir hold b.Items and nothing older.
func Publish(ctx context.Context, b *Build) (*Folder, error) {
	if err := b.Disk.MkdirAll(b.Dir); err != nil {
		return nil, err
	}
	f := &Folder{build: b, known: loadKnown(b)}
	var parts [][]pack.Item
	var names []asset.Hash
	b.Pool.For(2, func(side int) {
		if side == 0 {
			f.cutSegments()
			return
		}
		parts = cutParts(b.Items)
		names = make([]asset.Hash, len(parts))
		b.Pool.For(len(parts), func(i int) { names[i] = namesKey(parts[i]) })
	})
	if err := f.gather(); err != nil {
		return nil, err
	}
	root := pack.Root{Parts: make([]asset.Hash, len(parts))}
	// Writers mostly wait for the disk, so there are more of them than cores.
	group, writing := errgroup.WithContext(ctx)
	group.SetLimit(2 * b.Pool.Cores())
	for i := range f.segments {
		group.Go(func() error { return f.writeSegment(writing, &f.segments[i]) })
	}
	for i := range parts {
		group.Go(func() (err error) {
			root.Parts[i], err = f.writePart(writing, parts[i], names[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if len(f.lost) > 0 {
		return nil, f.lost
	}
	var err error
	root.Routes, err = f.writeRoutes(ctx, parts, names)
	if err != nil {
		return nil, err
	}
	if err := f.writeRoot(ctx, root.Encode()); err != nil {
		return nil, err
	}
	return f, f.known.sweep(b.Disk)
}

func (f *Folder) path(name string) string { return filepath.Join(f.build.Dir, name) }

func (f *Folder) stage(ctx context.Context, name string, write func(io.Writer) error) (*disk.Staged, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	f.mutex.Lock()
	f.Changed = true
	f.mutex.Unlock()
	return f.build.Disk.Stage(f.path(name), disk.Durable, write)
}

// replace writes a file whose name is durable only after writeRoot.
func (f *Folder) replace(ctx context.Context, name string, write func(io.Writer) error) error {
	staged, err := f.stage(ctx, name, write)
	if err != nil {
		return err
	}
	return staged.Commit()
}

func (f *Folder) holds(name string, data []byte) bool {
	present, err := os.ReadFile(f.path(name))
	return err == nil && bytes.Equal(present, data)
}

// writeRoot makes sure of the root, and that the whole build is on the disk.
//
// Only a file that an earlier build has recorded is known to be there. One that
// merely has the right bytes may be what a killed build named and never synced,
// and the sweep is about to delete what the root on the disk still needs.
func (f *Folder) writeRoot(ctx context.Context, root []byte) error {
	inPlace := f.holds(pack.RootName, root)
	if !inPlace {
		if err := f.swapRoot(ctx, root); err != nil {
			return err
		}
	}
	if !inPlace || f.known.sound(pack.RootName) == "" {
		f.known.add(pack.RootName, pack.RootName)
	}
	if len(f.known.added) == 0 {
		return nil
	}
	return f.syncFolder()
}

// swapRoot makes the names of all other files durable, and only then gives the root its own.
func (f *Folder) swapRoot(ctx context.Context, root []byte) error {
	var others errgroup.Group
	others.Go(f.syncFolder)
	staged, err := f.stage(ctx, pack.RootName, disk.Bytes(root))
	if synced := others.Wait(); err != nil {
		return err
	} else if synced != nil {
		staged.Discard()
		return synced
	}
	return staged.Commit()
}

func (f *Folder) syncFolder() error { return f.build.Disk.SyncFolder(f.build.Dir) }

// Read fills data, which has an item's size, with its published blob.
func (f *Folder) Read(data []byte, item *pack.Item) error {
	first := *f.firsts.slot(&item.Hash) - 1
	file, err := os.Open(f.path(pack.SegmentName(f.segments[f.numbers[first]].name)))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	_, err = file.ReadAt(data, int64(f.build.Items[first].Offset))
	return err
}
