package main

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

var scaleCases = []scaleCase{
	{"tiny files", 100_000, func(project string, size int) ([]string, error) {
		first := strings.TrimPrefix(noopSource(0), "assets/")
		return []string{"cat " + first, "describe " + first, "why " + first, "mv " + first + " moved.txt", "rm moved.txt", "gc --max-size 1MB"}, writeNoopTree(project, size)
	}},
	{"files in one folder", 20_000, func(project string, size int) (commands []string, err error) {
		for i := 0; i < size && err == nil; i++ {
			err = writeSource(project, fmt.Sprint(i, ".txt"), fmt.Append(nil, i))
		}
		return []string{"mv 0.txt moved.txt", "rm moved.txt"}, err
	}},
	{"triangles", 5_000_000, func(project string, size int) ([]string, error) {
		var text bytes.Buffer
		err := meshtest.WriteOBJ(&text, meshtest.Scan(size))
		return []string{"describe scan.obj", "export scan.obj -o out.glb"}, cmp.Or(err, writeSource(project, "scan.obj", text.Bytes()))
	}},
	{"texels", 8192 * 8192, func(project string, size int) ([]string, error) {
		return []string{"describe big.png", "export big.png -o out.png"}, writeSource(project, "big.png", generatePicture(int(math.Sqrt(float64(size)))))
	}},
	{"seconds of a clip of 100 joints", 600, func(project string, size int) ([]string, error) {
		return []string{"export long.gltf -o out.glb"}, writeSource(project, "long.gltf", generateClip(size))
	}},
	{"table rows", 1_000_000, func(project string, size int) ([]string, error) {
		text := []byte("key,price,weight,rare,note\n")
		for i := range size {
			text = fmt.Appendf(text, "item%d,%d,%d.%02d,%t,note %d\n", i, i%977, i%50, i%100, i%7 == 0, i%1000)
		}
		return []string{"describe items.csv", "export items.csv -o out.csv"}, writeSource(project, "items.csv", text)
	}},
	{"entities", 100_000, func(project string, size int) ([]string, error) {
		text := generateLevel(size)
		// Small models that are quick to make stand in for the level's.
		err := writeSource(project, "big.level.toml", bytes.ReplaceAll(text, []byte(".glb"), []byte(".obj")))
		for i := 0; i < levelModels && err == nil; i++ {
			err = writeSource(project, fmt.Sprintf("props/%d.obj", i), fmt.Appendf(nil, "v 0 0 0\nv 1 0 0\nv 0 %d 0\nf 1 2 3\n", i+1))
		}
		return []string{"describe big.level.toml", "export big.level.toml -o out.level.toml"}, err
	}},
	{"MiB in one pack", 4400, func(project string, size int) (commands []string, err error) {
		random, data := rand.NewChaCha8([32]byte{}), make([]byte, 20<<20)
		for i := 0; i < size/20 && err == nil; i++ {
			_, _ = random.Read(data)
			err = writeSource(project, fmt.Sprint(i, ".wav"), data)
		}
		return nil, err
	}},
	{"mods of 100 files", 256, writeMods},
}

func writeSource(project, name string, data []byte) error {
	return writeNew(filepath.Join(project, "assets", name), true, blob.String(data))
}

// generatePicture makes waves with some grain, which neither PNG nor BC7 finds easy.
func generatePicture(side int) []byte {
	picture, random := image.NewNRGBA(image.Rect(0, 0, side, side)), rand.New(rand.NewPCG(1, 2))
	for i := range side * side {
		x, y, grain := i%side, i/side, byte(random.Uint32()&7)
		copy(picture.Pix[4*i:], []byte{byte(x/3) + grain, byte(y/5) + grain, byte((x + y) / 7), 255})
	}
	return encodePNG(picture)
}

// generateClip makes a chain of joints that all turn, with 30 keys a second.
func generateClip(seconds int) []byte {
	const joints = 100
	keys := 30*seconds + 1
	var values []float32
	for key := range keys {
		values = append(values, float32(key)/30)
	}
	var nodes, channels, samplers []string
	accessors := []string{fmt.Sprintf(`{"bufferView":0,"componentType":5126,"count":%d,"type":"SCALAR"}`, keys)}
	for joint := range joints {
		nodes = append(nodes, fmt.Sprintf(`{"translation":[0,0.02,0],"children":[%d]}`, joint+1))
		channels = append(channels, fmt.Sprintf(`{"sampler":%d,"target":{"node":%[1]d,"path":"rotation"}}`, joint))
		samplers = append(samplers, fmt.Sprintf(`{"input":0,"output":%d}`, joint+1))
		accessors = append(accessors, fmt.Sprintf(`{"bufferView":0,"byteOffset":%d,"componentType":5126,"count":%d,"type":"VEC4"}`, 4*len(values), keys))
		for key := range keys {
			sin, cos := math.Sincos(0.1 * math.Sin(float64(key+joint)/20))
			values = append(values, float32(sin), 0, 0, float32(cos))
		}
	}
	return fmt.Appendf(nil, `{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[%s,{}],"animations":[{"channels":[%s],"samplers":[%s]}],
"accessors":[%s],"bufferViews":[{"buffer":0,"byteLength":%d}],"buffers":[{"byteLength":%[5]d,"uri":"data:application/octet-stream;base64,%s"}]}`,
		strings.Join(nodes, ","), strings.Join(channels, ","), strings.Join(samplers, ","), strings.Join(accessors, ","),
		4*len(values), base64.StdEncoding.EncodeToString(blob.Bytes(values)))
}

// writeMods makes a base, and mods that each replace a hundred of its files, half of them with the next mod.
func writeMods(project string, size int) ([]string, error) {
	files := generateFiles(50 * (size + 1))
	err := cmp.Or(writeSource(project, "a.txt", nil), os.Mkdir(filepath.Join(project, "mods"), 0o777), writePack(filepath.Join(project, "base.pak"), pack.Header{}, files))
	for i := 0; i < size && err == nil; i++ {
		header := pack.Header{Manifest: &pack.Manifest{ID: fmt.Sprint("mod", i), Version: "1.0.0"}}
		err = writePack(filepath.Join(project, "mods", header.Manifest.ID+".pak"), header, files[50*i:][:100])
	}
	const stack = " --mount base.pak --mods mods"
	return []string{"ls" + stack, "conflicts" + stack, "verify" + stack, "which " + files[60].item.Path + stack}, err
}
