package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

var largeProjectFolders = []string{"kits/kaykit-adventurers", "kits/kaykit-hexagon", "kits/kenney-city", "kits/kenney-platformer", "textures/game"}

// writeLargeProject fills a project with copies of the kits and game textures, and gives
// them ids. Caches, packs and Git LFS all keep equal bytes once, so each copy has other
// files and cooks to other blobs: its images are shifted, and its models have another scale.
func writeLargeProject(h *harness, project string, copies int) error {
	var writers errgroup.Group
	writers.SetLimit(runtime.NumCPU())
	for _, folder := range largeProjectFolders {
		source, err := h.corpus(folder)
		if err != nil {
			return err
		}
		err = fs.WalkDir(os.DirFS(source), ".", func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				writers.Go(func() error {
					return writeUnlike(filepath.Join(source, name), project, filepath.Join(folder, name), copies)
				})
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := writers.Wait(); err != nil {
		return err
	}
	for number := range copies {
		settings := fmt.Sprintf("[defaults]\nmodel.scale = 1.%03d\n", number)
		if err := writeNew(filepath.Join(copyFolder(project, number), "assets.toml"), false, settings); err != nil {
			return err
		}
	}
	// One shard of many mints every id, and cooks next to nothing.
	mint, err := h.cook(project, "build", "--shard", "1/4096", "--cache-dir", ".cook/cache")
	if err == nil {
		_, err = timeCommand(mint)
	}
	return err
}

func copyFolder(project string, number int) string {
	return filepath.Join(project, "assets", fmt.Sprintf("world%d", number))
}

// writeUnlike writes each copy of one file, if it is art.
func writeUnlike(source, project, name string, copies int) error {
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	var unlike func(number int) ([]byte, error)
	switch filepath.Ext(name) {
	case ".png", ".jpg":
		picture, format, err := image.Decode(bytes.NewReader(data))
		if err != nil {
			return err
		}
		unlike = func(number int) ([]byte, error) { return shifted(picture, format, number) }
	case ".glb":
		unlike = func(number int) ([]byte, error) { return paddedGLB(data, number), nil }
	case ".gltf", ".bin", ".obj", ".mtl":
		unlike = func(number int) ([]byte, error) { return slices.Concat(data, bytes.Repeat([]byte("\n"), number)), nil }
	default:
		return nil
	}
	for number := range copies {
		changed, err := unlike(number)
		if err == nil {
			err = writeNew(filepath.Join(copyFolder(project, number), name), true, string(changed))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// shifted encodes a picture with its first rows moved to the end.
func shifted(picture image.Image, format string, rows int) ([]byte, error) {
	bounds := picture.Bounds()
	moved := image.NewNRGBA(bounds)
	draw.Draw(moved, bounds, picture, bounds.Min, draw.Src)
	cut := rows % bounds.Dy() * moved.Stride
	moved.Pix = slices.Concat(moved.Pix[cut:], moved.Pix[:cut])
	var encoded bytes.Buffer
	if format == "jpeg" {
		err := jpeg.Encode(&encoded, moved, &jpeg.Options{Quality: 95})
		return encoded.Bytes(), err
	}
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, moved)
	return encoded.Bytes(), err
}

// paddedGLB adds words of spaces to the JSON chunk.
func paddedGLB(data []byte, words int) []byte {
	const totalAt, jsonSizeAt, jsonAt = 8, 12, 20
	spaces := bytes.Repeat([]byte("    "), words)
	jsonSize := int(binary.LittleEndian.Uint32(data[jsonSizeAt:]))
	padded := slices.Concat(data[:jsonAt+jsonSize], spaces, data[jsonAt+jsonSize:])
	binary.LittleEndian.PutUint32(padded[totalAt:], uint32(len(padded)))
	binary.LittleEndian.PutUint32(padded[jsonSizeAt:], uint32(jsonSize+len(spaces)))
	return padded
}
