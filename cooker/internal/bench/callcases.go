package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/explain"
	"github.com/galley/galley/internal/patch"
	"github.com/galley/galley/runtime/anim"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
	"github.com/galley/galley/vfs/mods"
)

// held is what a call's preparation leaves for it.
type held struct {
	mount   string
	before  *vfs.Snapshot
	shouted []string
	mods    []mods.Mod
	table   table.Linked
	clip    clip.Clip
	player  *anim.Player
}

// many is how often a quick call is repeated.
const many = 10_000

var subjects = []subject{
	{"entries of a pack", 100_000, writeReleases, "game.pak", slices.Concat(everyMount, []call{
		{"vfs.New with Verify", 0, nil, func(s *scene, _ int) error { return remount(s, vfs.Mount{Path: s.mount, Verify: true}) }},
		{"FindPath in another letter case", many, shout, findPath},
		{"Resolve a missing file", 0, nil, func(s *scene, _ int) error {
			return ok(errors.Is(errorOf(s.stack.Resolve(s.paths[0]+"x")), fs.ErrNotExist))
		}},
		{"Parts", 0, nil, func(s *scene, _ int) error { return ok(len(s.stack.Parts(s.ids[0])) == 0) }},
		{"fs.Stat of a folder", 0, nil, func(s *scene, _ int) error { return errorOf(fs.Stat(s.stack, "zone_00")) }},
		{"Snapshot and Release", many, nil, func(s *scene, _ int) error { s.stack.Snapshot().Release(); return nil }},
		{"Fingerprint", 0, nil, func(s *scene, _ int) error { return errorOf(s.stack.Fingerprint()) }},
		{"explain.Verify", 0, nil, verify},
		{"patch.Compare and Write, 1% changed", 0, nil, writePatch},
		{"Mount that patch", 0, nil, func(s *scene, _ int) error { return s.stack.Mount(vfs.Mount{Path: s.path("patch.pak")}) }},
		{"Changed, between the two packs", 0, func(s *scene) error { return remount(s, vfs.Mount{Path: s.path("new.pak")}) }, changed},
	})},
	{"entries of a build folder", 100_000, cooked("tiny files"), "build/desktop", slices.Concat(everyMount, []call{
		{"Reload after an edit", 0, edit, reload},
		{"Changed after an edit", 0, func(s *scene) error { return cmp.Or(edit(s), s.stack.Reload()) }, changed},
	})},
	{"entries of a zip", 100_000, func(s *scene) error { return writeZip(s.path("game.zip"), generateFiles(s.size)) }, "game.zip", everyMount},
	{"files in one plain folder", 20_000, sources("files in one folder"), "assets", everyMount},
	{"mods of 100 files", 256, sources("mods of 100 files"), "base.pak", []call{
		{"mods.Find", 0, nil, func(s *scene, _ int) error { return findMods(s) }},
		{"mods.Order", 0, findMods, func(s *scene, _ int) error { _, _, err := mods.Order(s.mods, nil, nil); return err }},
		{"mods.Mount", 0, nil, func(s *scene, _ int) error { return mountMods(s) }},
		{"first use of a mod's blob", 1000, mountMods, find},
		{"Reload with no change", 0, mountMods, reload},
		{"Unmount one", 0, mountMods, func(s *scene, _ int) error { return s.stack.Unmount(s.path("mods/mod0.pak")) }},
		{"explain.Conflicts", 0, mountMods, func(s *scene, _ int) error { return errorOf(explain.Conflicts(s.stack.Snapshot())) }},
	}},
	{"MiB in one sparse pack", 4400, writeSparse, "game.pak", []call{everyMount[0], everyMount[1], {"explain.Verify", 0, nil, verify}}},
	{"triangles", 5_000_000, cooked("triangles"), "build/desktop", loading("load.Model", load.Model[string], "scan.obj")},
	{"texels", 8192 * 8192, cooked("texels"), "build/desktop", append(loading("load.Texture", load.Texture[string], "big.png"),
		call{"load.Image", 0, nil, func(s *scene, _ int) error { return errorOf(load.Image(s.stack, "big.png")) }})},
	{"seconds of a clip", 600, cooked("seconds of a clip"), "build/desktop", append(loading("load.Clip", load.Clip[string], "long.gltf#clip/1"),
		call{"Player.Advance, a frame", many, play, func(s *scene, _ int) error { s.player.Advance(1.0 / 60); return nil }},
		call{"Player.Advance, at random", many, play, func(s *scene, i int) error {
			s.player.Advance(float32(i*7919%1009) / 1009 * s.clip.Duration)
			return nil
		}})},
	{"table rows", 1_000_000, cooked("table rows"), "build/desktop", append(loading("load.Table", load.Table[string], "items.csv"),
		call{"Table.Find", many, openTable, findRow},
		call{"load.Table under a mod's patch", 0, patchTable, func(s *scene, _ int) error { return openTable(s) }})},
	{"entities", 100_000, cooked("entities"), "build/desktop", loading("load.Level", load.Level[string], "big.level.toml")},
}

var everyMount = []call{
	{"vfs.Open", 0, nil, func(s *scene, _ int) error { return remount(s, vfs.Mount{Path: s.mount}) }},
	{"Find and Bytes", many, nil, find},
	{"FindPath", many, nil, findPath},
	{"fs.ReadFile", many, nil, func(s *scene, i int) error { return errorOf(fs.ReadFile(s.stack, s.paths[i%len(s.paths)])) }},
	{"Entries", 0, nil, func(s *scene, _ int) error { return ok(len(s.stack.Entries()) == len(s.ids)) }},
	{"fs.WalkDir", 0, nil, func(s *scene, _ int) error {
		return fs.WalkDir(s.stack, ".", func(_ string, _ fs.DirEntry, err error) error { return err })
	}},
	{"Reload with no change", 0, nil, reload},
}

// loading times a typed view of one asset, as the game's own and as a stranger's.
func loading[View any](name string, open func(vfs.Assets, string) (View, error), path string) []call {
	run := func(s *scene, _ int) error { return errorOf(open(s.stack, path)) }
	distrust := func(s *scene) error { return remount(s, vfs.Mount{Path: s.mount, Trust: vfs.Untrusted}) }
	return []call{{name, many, nil, run}, {name + ", first use from a mod", 0, distrust, run}}
}

func errorOf[Result any](_ Result, err error) error { return err }

func ok(right bool) error {
	if !right {
		return errors.New("the answer is wrong")
	}
	return nil
}

// remount replaces the stack. The scene's snapshot still holds the old one's files.
func remount(s *scene, mount vfs.Mount) error {
	stack, err := vfs.New(mount)
	if err == nil {
		err, s.stack = s.stack.Close(), stack
	}
	return err
}

func find(s *scene, i int) error {
	entry, found := s.stack.Find(s.ids[i%len(s.ids)])
	if !found {
		return errWrongBytes
	}
	return errorOf(entry.Bytes())
}

func findPath(s *scene, i int) error {
	paths := s.paths
	if s.shouted != nil {
		paths = s.shouted
	}
	_, found := s.stack.FindPath(paths[i%len(paths)])
	return ok(found)
}

func shout(s *scene) error {
	for _, path := range s.paths {
		s.shouted = append(s.shouted, strings.ToUpper(path))
	}
	return nil
}

func reload(s *scene, _ int) error { return s.stack.Reload() }

func changed(s *scene, _ int) error {
	after := s.stack.Snapshot()
	defer after.Release()
	return ok(len(vfs.Changed(s.before, after)) > 0)
}

func verify(s *scene, _ int) error {
	_, damaged, err := explain.Verify(context.Background(), s.before)
	return cmp.Or(err, ok(len(damaged) == 0))
}

func findMods(s *scene) (err error) {
	s.mods, err = mods.Find(s.path("mods"))
	return err
}

func mountMods(s *scene) error { return errorOf(mods.Mount(s.stack, s.path("mods"))) }

func play(s *scene) error {
	owner, err := load.Model(s.stack, "long.gltf")
	if err == nil {
		s.clip, err = load.ClipOf(s.stack, "long.gltf", "1")
	}
	if err != nil {
		return err
	}
	s.player = anim.NewRig(&owner).NewPlayer()
	return s.player.Play(&s.clip, anim.Playback{Loop: true})
}

func openTable(s *scene) (err error) {
	s.table, err = load.Table(s.stack, "items.csv")
	return err
}

func findRow(s *scene, i int) error {
	_, found := s.table.Find("item" + strconv.Itoa(i*7919%s.size))
	return ok(found)
}

// patchTable mounts a mod that changes one cell.
func patchTable(s *scene) error {
	builder, err := table.NewBuilder([]table.Heading{{Name: "key"}, {Name: "note"}}, 1)
	if err != nil {
		return err
	}
	builder.SetAction(0, table.Change)
	builder.Set(0, 0, table.Cell{Filled: true, Text: "item1"})
	builder.Set(0, 1, table.Cell{Filled: true, Text: "changed"})
	data, err := builder.Encode()
	item := pack.Item{Record: pack.TablePatch, ID: s.ids[0], Path: s.paths[0], Kind: asset.Table, Hash: asset.Sum(data), Size: uint64(len(data))}
	header := pack.Header{Manifest: &pack.Manifest{ID: "mod", Version: "1.0.0"}}
	return cmp.Or(err, writePack(s.path("mod.pak"), header, []packedFile{{item, data}}), s.stack.Mount(vfs.Mount{Path: s.path("mod.pak")}))
}

// sources writes the files of the scale case whose name starts so.
func sources(name string) func(*scene) error {
	return func(s *scene) error {
		at := slices.IndexFunc(scaleCases, func(c scaleCase) bool { return strings.HasPrefix(c.name, name) })
		return errorOf(scaleCases[at].write(s.dir, s.size))
	}
}

func cooked(name string) func(*scene) error {
	return func(s *scene) error { return cmp.Or(sources(name)(s), s.build()) }
}

func (s *scene) build() error {
	command, err := s.cook(s.dir, "build")
	if err != nil {
		return err
	}
	return errorOf(timeCommand(command))
}

func edit(s *scene) error {
	return cmp.Or(os.WriteFile(s.path(noopSource(0)), []byte(asset.NewID().String()), 0o666), s.build())
}

// writeReleases writes a pack, and one in which every hundredth file has changed.
func writeReleases(s *scene) error {
	files := generateFiles(s.size)
	err := writePack(s.path("game.pak"), pack.Header{}, files)
	for i := 0; i < len(files); i += 100 {
		files[i].data[0]++
		files[i].item.Hash = asset.Sum(files[i].data)
	}
	return cmp.Or(err, writePack(s.path("new.pak"), pack.Header{}, files))
}

func writePatch(s *scene, _ int) error {
	diff, err := patch.Compare(s.mount, s.path("new.pak"))
	if err != nil {
		return err
	}
	defer diff.Close()
	var packed bytes.Buffer
	return cmp.Or(diff.Write(&packed, pack.Options{}), os.WriteFile(s.path("patch.pak"), packed.Bytes(), 0o666))
}

// sparseFile leaves a hole for the zeros that start a write.
type sparseFile struct{ *os.File }

func (f sparseFile) Write(data []byte) (int, error) {
	rest := bytes.TrimLeft(data, "\x00")
	return len(data), cmp.Or(errorOf(f.Seek(int64(len(data)-len(rest)), io.SeekCurrent)), errorOf(f.File.Write(rest)))
}

func writeSparse(s *scene) error {
	const blobSize = 20 << 20
	read := func(i int) ([]byte, error) {
		return binary.BigEndian.AppendUint32(make([]byte, blobSize-4, blobSize), uint32(i)), nil
	}
	items := make([]pack.Item, s.size<<20/blobSize)
	for i := range items {
		data, _ := read(i)
		items[i] = pack.Item{ID: asset.NewID(), Path: fmt.Sprint(i, ".wav"), Kind: asset.Raw, Hash: asset.Sum(data), Size: blobSize}
	}
	file, err := os.Create(s.path("game.pak"))
	if err != nil {
		return err
	}
	return cmp.Or(pack.Write(sparseFile{file}, pack.Header{}, items, read, pack.Options{}), file.Close())
}
