//go:build ci && linux

package cmd_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

const (
	mib = 1 << 20
	gib = 1 << 30

	config  = "cook.toml"
	sidecar = "assets/assets.toml"
	level   = "assets/a.level.toml"
	table   = "assets/a.csv"
	obj     = "assets/a.obj"
	gltf    = "assets/a.gltf"
	wgsl    = "assets/a.wgsl"

	triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
	fragment = "@fragment fn f() -> @location(0) vec4<f32> { var x = vec4(1.0); "
	document = `{"asset":{"version":"2.0"},`
	oneMesh  = document + `"nodes":[{"mesh":0}],"meshes":[{"primitives":[{"attributes":{"POSITION":0}}]}],`
)

func one(name string, parts ...content) files { return files{name: join(parts...)} }

func TestLimits(t *testing.T) {
	runTrials(t, slices.Concat(oversized(), tomlTrials(), tableTrials(), modelTrials(), imageTrials(), shaderTrials(), mountTrials(), editorTrials(), cacheTrials(t)))
}

// oversized are far past a limit of size, and must be neither read nor hashed.
func oversized() (trials []trial) {
	const tooLarge = "is larger than the limit of "
	for _, file := range [][3]string{
		{config, "1 MiB"},
		{config, "1 MiB", "galley play --headless"},
		{sidecar, "64 MiB"},
		{level, "256 MiB"},
		{table, "1 GiB"},
		{wgsl, "1 MiB"},
		{obj, "4 GiB"},
		{"assets/a.glb", "4 GiB"},
		{"assets/a.png", "4 GiB"},
		{"assets/a.wav", "4 GiB"},
		{"a.replay", "256 MiB", "cook build && galley replay a.replay"},
		{"a.save", "256 MiB", "cook build && galley play --headless --load a.save"},
		{"mods/order.txt", "1 MiB", "cook build && cook ls --mods mods"},
		{"folder/a.txt", "4 GiB", "cook cat a.txt --mount folder"},
	} {
		size := int64(3 * gib)
		if file[1] == "4 GiB" {
			size = 40 * gib
		}
		trials = append(trials, trial{name: "size of " + file[0], files: one(file[0], hole(size)), command: file[2], want: tooLarge + file[1]})
	}
	return append(trials,
		trial{name: "size of an MTL", files: files{obj: text("mtllib a.mtl\n" + triangle), "assets/a.mtl": hole(gib)}, want: "assets/a.mtl: " + tooLarge + "16 MiB"},
		trial{name: "size of an include", files: files{wgsl: text(`#include "a.inc"`), "assets/a.inc": hole(gib)}, want: "assets/a.inc: " + tooLarge + "1 MiB"},
		trial{name: "endless replay", command: "cook build && yes | galley replay /dev/stdin", want: tooLarge + "256 MiB", memory: 900 * mib},
	)
}

func tomlTrials() []trial {
	return []trial{
		{name: "config nesting", files: one(config, text("a = "), nested(400_000, "[", "1", "]")), want: "cook.toml:1: nested deeper than the limit of 16"},
		{name: "config dots", files: one(config, repeat(400_000, "a."), text("a = 1")), want: "nested deeper than the limit of 16"},
		{name: "config long key", files: one(config, text("[custom."), repeat(500_000, "a"), text("]\n"), repeat(50_000, "k§=1\n")), want: "limit of 1024 bytes"},
		{name: "config errors", files: one(config, repeat(60_000, "k§=1\n")), want: `cook.toml:1: unknown key "k0"`},
		{name: "config braces", files: one(config, text(`ignore = "`), repeat(40, "{a,a}"), text(`b"`)), want: "limit of 8 pairs of braces"},
		{name: "sidecar nesting", files: one(sidecar, text("a = "), nested(4*mib, "{a=", "1", "}")), want: "assets.toml:1: nested deeper than the limit of 16"},
		{name: "sidecar list", files: one(sidecar, text("a = ["), repeat(8*mib, "1,"), text("]")), want: "limit of 1048576 values"},
		{name: "sidecar statements", files: one(sidecar, repeat(8*mib, "a=1\n")), want: "limit of 1048576 values"},
		{name: "sidecar settings", files: one(sidecar, text("[defaults]\n"), repeat(50_000, "k§=1\n")), want: `unknown setting "k0"`},
		{name: "level nesting", files: one(level, text("a = "), nested(mib, "[", "1", "]")), want: "nested .* 10000"},
		{name: "level list", files: one(level, text("a = ["), repeat(16*mib, "1,"), text("]")), want: "one key is past the limit of 5000000 values"},
		{name: "level dots", files: one(level, repeat(16*mib, "a."), text("a = 1")), want: "nested deeper than the limit of 10000"},
		{name: "level tables", files: one(level, repeat(5*mib, "[[entity]]\n")), want: "limit of 4000000 tables"},
		{name: "level errors", files: one(level, repeat(3*mib, "[[entity]]\n")), want: "more errors than are listed"},
		{name: "level terrain", files: one(level, text("[terrain]\nsize = [100000, 100000]")), want: "from 1 to 2048"},
	}
}

func tableTrials() []trial {
	return []trial{
		{name: "table columns", files: one(table, repeat(20_000, "c§,")), want: "limit of 16384 columns"},
		{name: "table row", files: one(table, text("a,b\n1,2\n3,4\n5,6\n7,8\n"), repeat(16*mib, ",")), want: "row 6.*limit of 2 MiB"},
		{name: "table quote", files: one(table, text("a,b\n1,\""), repeat(8*mib, "a\n")), want: "row 2.*a quote in it is never closed"},
		{name: "table lines", files: one(table, text("a\n"), repeat(17*mib, "1\n")), want: "limit of 16777216 lines"},
		{name: "table cells", files: one(table, repeat(16_384, "c§,"), repeat(5000, "\n§,1")), want: "limit of 67108864 cells"},
		{name: "table of a million rows", files: one(table, text("a,b,c\n"), repeat(1_000_000, "k§,§,1.5\n")), want: "1 cooked", passes: true},
	}
}

func modelTrials() []trial {
	const compressed = `"accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","count":3}],"buffers":[{"uri":"data:;base64,oAAAAA=="}],
"bufferViews":[{"buffer":0,"extensions":{"EXT_meshopt_compression":{"buffer":0,"byteLength":4,"byteStride":12,"count":80000000,"mode":"ATTRIBUTES"}}}]}`
	const draco = `"meshes":[{"primitives":[{"attributes":{"POSITION":0},"extensions":{"KHR_draco_mesh_compression":{"bufferView":0}}}]}],
"accessors":[{}],"bufferViews":[{"buffer":0,"byteLength":23}],"buffers":[{"uri":"data:;base64,RFJBQ08CAgEBAAACA4CAgA8AgICADwA="}]}`
	return []trial{
		{name: "OBJ index", files: one(obj, text(triangle+"f 1 2 2000000000\n")), want: "there is no vertex 2000000000"},
		{name: "MTL words", files: files{obj: text("mtllib a.mtl\nusemtl a\n" + triangle), "assets/a.mtl": join(text("newmtl a\nmap_Ks "), repeat(2*mib, "a "))}, want: "map_ks textures are dropped", passes: true},
		{name: "FBX nesting", files: one("assets/a.fbx", nested(4*mib, "A: {", "", "}")), want: "nested more than 64 deep"},
		{name: "FBX objects", files: one("assets/a.fbx", text("Objects: {\n"), repeat(2*mib+1, "Model: 1\n"), text("}\nConnections: {}")), want: "the limit is 2097152"},
		{name: "glTF nesting", files: one(gltf, text(document+`"extras":`), nested(4*mib, "[", "1", "]"), text("}")), want: "nested deeper than the limit of 10000"},
		{name: "glTF values", files: one(gltf, text(document+`"nodes":[{"children":[`), repeat(9*mib, "0,"), text("0]}]}")), want: "more than 8388608 values"},
		{name: "glTF objects", files: one(gltf, text(document+`"nodes":[`), repeat(7*mib, "{},"), text("{}]}")), want: "more than 2097152 objects"},
		{name: "glTF count", files: one(gltf, text(oneMesh+`"accessors":[{"componentType":5126,"type":"VEC3","count":2000000001}]}`)), want: "decodes to more than 128 MiB"},
		{name: "GLB chunk", files: one("assets/a.glb", text("glTF\x02\x00\x00\x00\xff\xff\xff\xff\xf0\xff\xff\xffJSON{}")), want: "cut short"},
		{name: "Draco count", files: one(gltf, text(document+draco)), want: "decodes to more than 128 MiB"},
		{name: "meshopt count", files: one(gltf, text(oneMesh+compressed)), want: "decodes to more than 128 MiB"},
	}
}

func imageTrials() (trials []trial) {
	chunk := func(body []byte) string {
		size := binary.BigEndian.AppendUint32(nil, uint32(len(body)-4))
		return string(binary.BigEndian.AppendUint32(append(size, body...), crc32.ChecksumIEEE(body)))
	}
	tables := "\xff\xdb\x00\x43\x00" + strings.Repeat("\x01", 64) + "\xff\xc4\x00\x14\x00\x01" + strings.Repeat("\x00", 16)
	for side, want := range map[uint16]string{60_000: "16384", 16_384: "damaged|cut short"} {
		big, little := string(binary.BigEndian.AppendUint16(nil, side)), string(binary.LittleEndian.AppendUint16(nil, side))
		for name, data := range map[string]string{
			"a.png": "\x89PNG\r\n\x1a\n" + chunk([]byte("IHDR\x00\x00"+big+"\x00\x00"+big+"\x10\x06\x00\x00\x01")) + chunk([]byte("IDAT\x78\x01\x03\x00")) + chunk([]byte("IEND")),
			"a.jpg": "\xff\xd8" + tables + "\xff\xc2\x00\x0b\x08" + big + big + "\x01\x01\x11\x00\xff\xda\x00\x08\x01\x01\x00\x00\x00\x00\x00\xff\xd9",
			"a.tga": "\x00\x00\x0a\x00\x00\x00\x00\x00\x00\x00\x00\x00" + little + little + "\x20\x08\xff\x00\x00\x00\x00",
		} {
			trials = append(trials, trial{name: fmt.Sprint(name, " claims ", side), files: one("assets/"+name, text(data)), want: want})
		}
	}
	return trials
}

func shaderTrials() []trial {
	return []trial{
		{name: "WGSL nesting", files: one(wgsl, text(fragment), nested(400_000, "{", "", "}"), text("return x; }")), want: "at most 128 deep"},
		{name: "WGSL operators", files: one(wgsl, text(fragment+"return "), repeat(400_000, "- "), text("x; }")), want: "at most 1024 operators"},
		{name: "WGSL members", files: one(wgsl, text(fragment+"return x"), repeat(200_000, ".xyzw"), text("; }")), want: "at most 1024 operators"},
		{name: "WGSL indices", files: one(wgsl, text(fragment+"return x"), repeat(200_000, "[0]"), text("; }")), want: "at most 1024 operators"},
		{name: "WGSL table of numbers", files: one(wgsl, text("const a = array("), repeat(5000, "-1.5, "), text(");")), want: "1 cooked", passes: true},
		{name: "WGSL else if", files: one(wgsl, text(fragment), repeat(30_000, "if x.x > 1.0 {} else "), text("{} return x; }")), want: `at most 1024 "else if"`},
		{name: "WGSL entry points", files: one(wgsl, repeat(1000, "@compute @workgroup_size(1) fn f§() {}\n")), want: "at most 64 entry points"},
	}
}

// modOf is a pack of zeros, under an index that is true to its hash.
func modOf(zeros uint64, item pack.Item) content {
	item.ID, item.Path, item.Kind, item.Offset = asset.ID{1}, "a", asset.Raw, 64
	index := pack.EncodeIndex(pack.Header{Manifest: &pack.Manifest{ID: "a", Version: "1.0.0"}}, []pack.Item{item})
	return packOf(zeros, text(string(index)), uint64(len(index)), asset.Sum(index))
}

func packOf(zeros uint64, index content, size uint64, hash asset.Hash) content {
	trailer := pack.Trailer{IndexOffset: 64 + zeros, IndexSize: size, IndexHash: hash, Version: 1, Magic: [8]byte([]byte(pack.Magic))}
	return join(text(pack.Magic+"\x01"), hole(int64(55+zeros)), index, text(string(blob.Bytes([]pack.Trailer{trailer}))))
}

// zipOf has one entry of a few bytes that claims a size.
func zipOf(size uint64) content {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	entry, _ := archive.CreateRaw(&zip.FileHeader{Name: "a.pak", Method: zip.Deflate, CompressedSize64: 2, UncompressedSize64: size})
	_, _ = entry.Write([]byte{3, 0})
	_ = archive.Close()
	return text(data.String())
}

func mountTrials() []trial {
	const mod, zipped, read = "mods/a.pak", "mods/a.zip", "cook build && cook cat a --mods mods"
	return []trial{
		{name: "pack index", files: one(mod, packOf(0, hole(40*gib), 40*gib, asset.Hash{})), command: read, want: "index is larger than the limit of 1 GiB"},
		{name: "pack entry", files: one(mod, modOf(40*gib, pack.Item{Size: 40 * gib})), command: read, want: "larger than the limit of 4 GiB"},
		{name: "pack entry claims", files: one(mod, modOf(64, pack.Item{Size: 3 * gib})), command: read, want: "past the end of its file"},
		{name: "zstd size", files: one(mod, modOf(64, pack.Item{Size: 3 * gib, Codec: pack.Zstd, Packed: 64})), command: read, want: "past the limit of 1073741824"},
		{name: "zstd claims", files: one(mod, modOf(64, pack.Item{Size: gib, Codec: pack.Zstd, Packed: 64})), command: read, want: "64 bytes cannot inflate"},
		{name: "zip size", files: one(zipped, zipOf(40*gib)), command: read, want: "past the limit of 1073741824"},
		{name: "zip claims", files: one(zipped, zipOf(gib)), command: read, want: "2 bytes cannot inflate"},
		{name: "zip of zeros", files: one(zipped, hole(40*gib)), command: read, want: "not a pack, a whole zip or a folder"},
		{name: "folder with a file named root", files: one("folder/root", hole(40*gib)), command: "cook cat root --mount folder", want: "larger than the limit of 4 GiB"},
	}
}

func editorTrials() []trial {
	session := func(name string, script content, want string) trial {
		return trial{name: "editor " + name, files: files{level: text("version = 1"), "script": script}, command: "cook build && galley edit a.level.toml --stdio <script", want: want, passes: true}
	}
	const call = `{"jsonrpc":"2.0","id":1,"method":"heights","params":`
	return []trial{
		session("line", hole(gib/2), "a line is at most 16 MiB"),
		session("nesting", join(text(call), nested(4*mib, "[", "", "]"), text("}")), "max depth"),
		session("batch", join(text("["), repeat(4*mib, "{},"), text("{}]")), "a batch has 1 to 1000 requests"),
		session("items", join(text(call+"["), repeat(mib, "[1,2],"), text("[1,2]]}")), "10000 items"),
		session("heights", text(call+`{"area":{"min":[-900000,-900000],"max":[900000,900000]},"step":0.01}}`), "262144"),
	}
}

// cacheTrials build against a local server whose every answer is bad, and must cook without it.
func cacheTrials(t *testing.T) (trials []trial) {
	for name, answer := range map[string]func(http.ResponseWriter){
		"nesting": func(w http.ResponseWriter) { _, _ = w.Write(bytes.Repeat([]byte("["), mib)) },
		"claims":  func(w http.ResponseWriter) { w.Header().Set("Content-Length", fmt.Sprint(40*gib)) },
		"endless": func(w http.ResponseWriter) {
			for spaces, err := bytes.Repeat([]byte(" "), 64<<10), error(nil); err == nil; {
				_, err = w.Write(spaces)
			}
		},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { answer(w) }))
		t.Cleanup(server.Close)
		trials = append(trials, trial{
			name: "cache " + name, files: one(obj, text(triangle)), command: "cook build --remote " + server.URL,
			want: "(?s)damaged.*1 cooked", passes: true,
		})
	}
	return trials
}
