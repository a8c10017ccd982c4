package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/cooker/internal/texture/mip"
	"github.com/galley/galley/internal/bcn"
)

func init() {
	register(benchmark{
		name: "bc7-sprites", about: "BC7 on small sprites, cut-outs and UI: how many come out poor over visible texels",
		run: raceSprites,
	})
}

// largestSprite is the most texels that a small image has.
const largestSprite = 256 * 256

// poorPSNRs are the marks under which images are counted.
var poorPSNRs = [...]float64{25, 30, 35}

// spriteTotals is one side's results, and its count under each of poorPSNRs.
type spriteTotals struct {
	blockTotals
	under [len(poorPSNRs)]int
}

func (t *spriteTotals) count(image blockTotals) {
	t.add(image)
	for i, mark := range poorPSNRs {
		if image.files > 0 && image.psnr < mark {
			t.under[i]++
		}
	}
}

func raceSprites(h *harness) error {
	sprites, err := h.sprites()
	if err != nil {
		return err
	}
	program, _ := h.peer(blockPeer)
	for _, contest := range []blockContest{{"default", bcn.BC7, bc.Default, "bc7enc"}, {"best", bcn.BC7, bc.Best, "bc7enc"}} {
		var ours, theirs spriteTotals
		for _, p := range sprites {
			results, err := contest.race(h, p, program)
			if err != nil {
				return fmt.Errorf("%s: %w", p.name, err)
			}
			ours.count(results[0])
			theirs.count(results[1])
		}
		printBlocks(contest.label+": total time, mean PSNR", ours.blockTotals, contest.peer, theirs.blockTotals)
		for i, mark := range poorPSNRs {
			fmt.Printf("  %-46s galley %d", fmt.Sprintf("  of %d images, under %v dB", len(sprites), mark), ours.under[i])
			if program != "" {
				fmt.Printf("   %s %d", contest.peer, theirs.under[i])
			}
			fmt.Println()
		}
	}
	return nil
}

// sprites returns the small PNGs of whole blocks in the corpus's folder of
// sprites. Both sides get them bled, as the importer hands them over.
func (h *harness) sprites() (sprites []picture, err error) {
	root, err := h.corpus("sprites")
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".png" {
			return err
		}
		p, err := readPicture(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if p.wholeBlocks() && p.width*p.height <= largestSprite && p.anyVisible() {
			p.coverage = true
			p.pixels, err = p.bled()
			sprites = append(sprites, p)
		}
		return err
	})
	if err == nil && len(sprites) == 0 {
		err = fmt.Errorf("%s has no small PNG", root)
	}
	return sprites, err
}

// bled returns the pixels with the visible colours spread under transparent texels.
func (p picture) bled() ([]byte, error) {
	size := image.Pt(p.width, p.height)
	chain := mip.Chain{Source: size, Top: size, Levels: 1, Bleed: true}
	source := bytes.NewReader(p.pixels)
	pixels := make([]byte, len(p.pixels))
	read := func(rows []byte) error {
		_, err := io.ReadFull(source, rows)
		return err
	}
	err := chain.Run(context.Background(), nil, read, func(band mip.Band) {
		copy(pixels[4*p.width*band.Y:], band.Pixels)
	})
	return pixels, err
}

func (p picture) anyVisible() bool {
	for alpha := 3; alpha < len(p.pixels); alpha += 4 {
		if p.pixels[alpha] > 0 {
			return true
		}
	}
	return false
}
