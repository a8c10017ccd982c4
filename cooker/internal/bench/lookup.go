package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/edsrzf/mmap-go"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/vfs"
)

func init() {
	register(benchmark{name: "lookup", about: "look up and view 100,000 entries at random, beside one merged Go map over mmap", run: benchLookup})
}

func benchLookup(h *harness) error {
	files := generateFiles(packedFiles)
	modded, split := [][]packedFile{files}, [][]packedFile{}
	for i := range 256 {
		split = append(split, files[i*len(files)/256:(i+1)*len(files)/256])
		if i > 0 {
			modded = append(modded, split[i][:40])
		}
	}
	for _, shape := range []struct {
		name   string
		layers [][]packedFile
	}{{"1 mount", modded[:1]}, {"a base and 255 mods", modded}, {"256 equal mounts", split}} {
		if err := raceLookups(h, shape.name, files, shape.layers); err != nil {
			return err
		}
	}
	return nil
}

// lookups are the questions, in a random order.
type lookups struct {
	paths []string
	ids   []asset.ID
	// read says to add up each answer's first byte, and not its size.
	read bool
	sum  int
}

func ask(files []packedFile, read bool) *lookups {
	asked := &lookups{read: read}
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(files)) {
		asked.paths, asked.ids = append(asked.paths, strings.Clone(files[i].item.Path)), append(asked.ids, files[i].item.ID)
		asked.sum += use(files[i].data, read)
	}
	return asked
}

func use(view []byte, read bool) int {
	if read {
		return int(view[0])
	}
	return len(view)
}

func raceLookups(h *harness, shape string, files []packedFile, layers [][]packedFile) error {
	names, err := writeLayers(h, layers)
	if err != nil {
		return err
	}
	stack, err := vfs.Open(names...)
	if err != nil {
		return err
	}
	defer func() { _ = stack.Close() }()
	peer := mergedMap{byPath: map[string][]byte{}, byID: map[asset.ID][]byte{}}
	defer peer.close()
	for _, name := range names {
		if err := peer.mount(name); err != nil {
			return err
		}
	}
	fmt.Printf("  %s\n", shape)
	return errors.Join(ask(files, false).race(h, "view", stack, &peer), ask(files, true).race(h, "view and read a byte", stack, &peer))
}

func (l *lookups) race(h *harness, work string, stack *vfs.Stack, peer *mergedMap) error {
	var allocations [4]uint64
	times, err := h.race(
		l.side(&allocations[0], func() int { return l.byPath(stack) }),
		l.side(&allocations[1], func() int { return sumViews(peer.byPath, l.paths, l.read) }),
		l.side(&allocations[2], func() int { return l.byID(stack) }),
		l.side(&allocations[3], func() int { return sumViews(peer.byID, l.ids, l.read) }),
	)
	if err != nil {
		return err
	}
	for i, key := range []string{"path", "uuid"} {
		printRatio(fmt.Sprintf("  %s, by %s, %d allocs", work, key, allocations[2*i]), times[2*i].wall, "map", times[2*i+1].wall)
	}
	return nil
}

func writeLayers(h *harness, layers [][]packedFile) (names []string, err error) {
	folder, err := h.folder()
	for i := 0; i < len(layers) && err == nil; i++ {
		var header pack.Header
		if i > 0 {
			header.Manifest = &pack.Manifest{ID: fmt.Sprint("mod", i), Version: "1.0.0"}
		}
		names = append(names, filepath.Join(folder, fmt.Sprint(i, ".pak")))
		err = writePack(names[i], header, layers[i])
	}
	return names, err
}

// side times a pass over the questions, after one that pays for first use: page
// faults, and for Galley the copy and check of a mod's blobs. It counts the
// allocations of the whole pass.
func (l *lookups) side(allocations *uint64, pass func() int) side {
	pass()
	return func() (timing, error) {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		start := time.Now()
		sum := pass()
		elapsed := time.Since(start)
		runtime.ReadMemStats(&after)
		*allocations = after.Mallocs - before.Mallocs
		if sum != l.sum {
			return timing{}, errWrongBytes
		}
		return timing{wall: elapsed}, nil
	}
}

func (l *lookups) byPath(stack *vfs.Stack) (sum int) {
	for _, path := range l.paths {
		if entry, found := stack.FindPath(path); found {
			if data, err := entry.Bytes(); err == nil {
				sum += use(data, l.read)
			}
		}
	}
	return sum
}

func (l *lookups) byID(stack *vfs.Stack) (sum int) {
	for _, id := range l.ids {
		if entry, found := stack.Find(id); found {
			if data, err := entry.Bytes(); err == nil {
				sum += use(data, l.read)
			}
		}
	}
	return sum
}

func sumViews[Key comparable](views map[Key][]byte, keys []Key, read bool) (sum int) {
	for _, key := range keys {
		if data, found := views[key]; found {
			sum += use(data, read)
		}
	}
	return sum
}

// mergedMap is the peer: each mount's entries in one map of views. It matches
// paths exactly, and checks nothing.
type mergedMap struct {
	byPath   map[string][]byte
	byID     map[asset.ID][]byte
	mappings []mmap.MMap
}

func (m *mergedMap) mount(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	m.mappings = append(m.mappings, data)
	trailer, err := pack.ReadTrailer(file, int64(len(data)))
	if err != nil {
		return err
	}
	index, err := pack.OpenIndex(data[trailer.IndexOffset:])
	for _, item := range index.Items() {
		view := data[item.Offset:][:item.Size]
		m.byPath[strings.Clone(item.Path)], m.byID[item.ID] = view, view
	}
	return err
}

func (m *mergedMap) close() {
	for _, mapping := range m.mappings {
		_ = mapping.Unmap()
	}
}
