package main

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
)

// The peer is a program, `peer-png-bc7f FILE.png...`, that on one thread decodes
// each file with libpng, and runs Basis Universal's bc7f at its default over
// the image and as many pixels again as its mips have. It filters no mips and
// writes no file.
const texturePeer = "peer-png-bc7f"

func init() {
	register(benchmark{name: "texture", about: "PNG to KTX2 with mips, whole command, in CPU time", headline: true, run: benchTexture})
	register(benchmark{name: "texture-cores", about: "one 4096x4096 texture and 1,000 icons, with the cores that they keep busy", run: benchTextureCores})
}

func benchTexture(h *harness) error {
	for _, set := range [][2]string{{"game textures", "textures/game"}, {"glTF samples", "gltf/khronos-samples"}} {
		folder, err := h.corpus(set[1])
		if err != nil {
			return err
		}
		files, err := findFiles(folder, ".png")
		if err != nil {
			return err
		}
		// The cooker does equal files once, so the peer gets each once too.
		distinct := map[string]bool{}
		var contents [][]byte
		for _, file := range files {
			data, err := os.ReadFile(file)
			if err != nil {
				return err
			}
			if !distinct[string(data)] {
				distinct[string(data)], contents = true, append(contents, data)
			}
		}
		if err := raceTextures(h, fmt.Sprintf("%s, %d files", set[0], len(contents)), contents); err != nil {
			return err
		}
	}
	return nil
}

// raceTextures cooks PNG files under names that say nothing, so that all become BC7 colour.
func raceTextures(h *harness, name string, contents [][]byte) error {
	kit, err := h.folder()
	if err != nil {
		return err
	}
	files := make([]string, len(contents))
	for i, data := range contents {
		files[i] = filepath.Join(kit, fmt.Sprintf("%d.png", i))
		if err := os.WriteFile(files[i], data, 0o666); err != nil {
			return err
		}
	}
	sides := []side{func() (timing, error) { return cookKit(h, kit, "", "build") }}
	if peer, found := h.peer(texturePeer); found {
		sides = append(sides, func() (timing, error) { return timeCommand(exec.Command(peer, files...)) })
	}
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	printRatio(name, costs[0].cpu, "libpng + bc7f", append(costs, timing{})[1].cpu)
	fmt.Printf("    %s by the clock, %.2f cores busy\n", brief(costs[0].wall), float64(costs[0].cpu)/float64(costs[0].wall))
	return nil
}

func benchTextureCores(h *harness) error {
	var pictures []image.Image
	for _, name := range []string{
		"albedo_Avocado_baseColor", "albedo_WaterBottle_baseColor", "normal_Lantern_normal",
		"orm_WaterBottle_occlusionRoughnessMetallic", "alpha_shrub_sorrel_01_color_1k",
	} {
		file, err := h.corpus("textures/game/" + name + ".png")
		if err != nil {
			return err
		}
		data, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		picture, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			return err
		}
		pictures = append(pictures, picture)
	}
	large := image.NewNRGBA(image.Rect(0, 0, 4096, 4096))
	for i, quarter := range pictures[:4] {
		draw.Draw(large, quarter.Bounds().Add(image.Pt(i%2*2048, i/2*2048)), quarter, image.Point{}, draw.Src)
	}
	if err := raceTextures(h, "one 4096x4096 texture", [][]byte{encodePNG(large)}); err != nil {
		return err
	}
	icons := make([][]byte, 1000)
	for i := range icons {
		icon := image.NewNRGBA(image.Rect(0, 0, 64, 64))
		draw.Draw(icon, icon.Rect, pictures[4], image.Pt(i%32*30, i/32*30), draw.Src)
		icon.Pix[0], icon.Pix[1] = byte(i), byte(i>>8) // no two are equal
		icons[i] = encodePNG(icon)
	}
	return raceTextures(h, "1,000 icons of 64x64", icons)
}

func encodePNG(picture image.Image) []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // a buffer takes any bytes
	return file.Bytes()
}
