package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/measure"
)

// blockPeer runs other encoders, as
//
//	peer-bcn ENCODER WIDTH HEIGHT
//
// It reads RGBA8 pixels from standard input, and writes the nanoseconds that
// encoding took on one thread, as a little-endian uint64, and then the blocks.
// ENCODER is bc7f (Basis Universal, default flags), bc7e (veryfast, with a
// linear metric), bc7enc (its defaults, with linear weights), or for BC5 rgbcx
// or ispc (ISPC Texture Compressor).
const blockPeer = "peer-bcn"

// blockContest is one of our settings and the peer that it is held against.
type blockContest struct {
	label   string
	format  bcn.Format
	quality bc.Quality
	peer    string
}

func init() {
	bc7 := []blockContest{{"default", bcn.BC7, bc.Default, "bc7f"}, {"best", bcn.BC7, bc.Best, "bc7e"}}
	bc5 := []blockContest{{"default", bcn.BC5, bc.Default, "rgbcx"}, {"default", bcn.BC5, bc.Default, "ispc"}}
	register(benchmark{
		name: "bc7", about: "BC7 encoding of game textures on one core", headline: true,
		run: raceBlocks(blockPeer, bc7, "textures/game/albedo_*", "textures/game/alpha_*", "textures/game/orm_*"),
	})
	register(benchmark{
		name: "bc7-samples", about: "BC7 encoding of the kits' palettes and the glTF samples' colours on one core",
		run: raceBlocks(blockPeer, bc7, "kits/kaykit-adventurers/Assets/gltf/*.png", "gltf/khronos-samples/*/glTF/*_[Bb]ase[Cc]olor.png"),
	})
	register(benchmark{
		name: "bc5", about: "BC5 encoding of normal maps on one core",
		run: raceBlocks(blockPeer, bc5, "textures/game/normal_*"),
	})
}

// blockTotals sums one side's results over files.
type blockTotals struct {
	files, pixels int
	elapsed       time.Duration
	psnr          float64
}

func (t *blockTotals) add(other blockTotals) {
	*t = blockTotals{t.files + other.files, t.pixels + other.pixels, t.elapsed + other.elapsed, t.psnr + other.psnr}
}

func (t blockTotals) String() string {
	return fmt.Sprintf("%6.1f Mpx/s %5.2f dB", float64(t.pixels)/t.elapsed.Seconds()/1e6, t.psnr/float64(t.files))
}

func printBlocks(work string, ours blockTotals, peer string, theirs blockTotals) {
	fmt.Printf("  %-46s galley %v", work, ours)
	if theirs.files > 0 {
		fmt.Printf("   %s %v   %.2fx %+.2f dB", peer, theirs, float64(theirs.elapsed)/float64(ours.elapsed), (ours.psnr-theirs.psnr)/float64(ours.files))
	}
	fmt.Println()
}

func raceBlocks(peer string, contests []blockContest, patterns ...string) func(*harness) error {
	return func(h *harness) error {
		pictures, err := h.pictures(patterns)
		if err != nil {
			return err
		}
		program, _ := h.peer(peer)
		for _, contest := range contests {
			var ours, theirs blockTotals
			for _, p := range pictures {
				results, err := contest.race(h, p, program)
				if err != nil {
					return fmt.Errorf("%s: %w", p.name, err)
				}
				printBlocks("  "+p.name, results[0], contest.peer, results[1])
				ours.add(results[0])
				theirs.add(results[1])
			}
			printBlocks(contest.label+": total time, mean PSNR", ours, contest.peer, theirs)
		}
		return nil
	}
}

// race returns our result and, if there is a program, the peer's.
func (c blockContest) race(h *harness, p picture, program string) (results [2]blockTotals, err error) {
	blocks := [2][]byte{make([]byte, c.format.Size(p.width, p.height))}
	stride := c.format.PixelSize() * p.width
	sides := []side{inProcess(func() {
		for top := 0; top < p.height; top += bc.BandRows {
			band := bc.Band{
				Pixels: p.pixels[stride*top:], Stride: stride,
				Width: p.width, Height: min(p.height-top, bc.BandRows), Coverage: p.coverage,
			}
			bc.Encode(blocks[0][c.format.Size(p.width, top):], band, c.format, c.quality)
		}
	})}
	if program != "" {
		sides = append(sides, func() (timing, error) {
			command := exec.Command(program, c.peer, strconv.Itoa(p.width), strconv.Itoa(p.height))
			command.Stdin = bytes.NewReader(p.pixels)
			output, err := command.Output()
			if err != nil {
				return timing{}, fmt.Errorf("%s: %w", command, err)
			}
			if len(output) != 8+len(blocks[0]) {
				return timing{}, fmt.Errorf("%s wrote %d bytes, not %d", command, len(output), 8+len(blocks[0]))
			}
			blocks[1] = output[8:]
			return timing{wall: time.Duration(binary.LittleEndian.Uint64(output))}, nil
		})
	}
	times, err := h.race(sides...)
	for i := 0; i < len(times) && err == nil; i++ {
		results[i] = blockTotals{files: 1, pixels: p.width * p.height, elapsed: times[i].wall}
		results[i].psnr, err = p.psnr(c.format, blocks[i])
	}
	return results, err
}

// picture is a decoded image file.
type picture struct {
	name          string
	width, height int
	pixels        []byte
	// coverage says that texels of alpha 0 are invisible.
	coverage bool
}

func (p picture) wholeBlocks() bool { return p.width%bcn.BlockSide == 0 && p.height%bcn.BlockSide == 0 }

// pictures decodes the corpus's matches, but for those with partial blocks,
// which the peers do not take.
func (h *harness) pictures(patterns []string) (pictures []picture, err error) {
	for _, pattern := range patterns {
		if pattern, err = h.corpus(pattern); err != nil {
			return nil, err
		}
		paths, _ := filepath.Glob(pattern) // the patterns are well formed
		if len(paths) == 0 {
			return nil, fmt.Errorf("no file matches %s", pattern)
		}
		for _, path := range paths {
			p, err := readPicture(path)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			if p.wholeBlocks() {
				pictures = append(pictures, p)
			}
		}
	}
	return pictures, nil
}

func readPicture(path string) (picture, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return picture{}, err
	}
	file, err := decode.Open(data)
	if err != nil {
		return picture{}, err
	}
	read := file.Pixels
	if file.HDR != nil {
		read = func() ([]byte, error) { return halves(file.HDR) }
	}
	pixels, err := read()
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return picture{name: name, width: file.Width, height: file.Height, pixels: pixels}, err
}

// psnr decodes blocks and compares the colour channels of visible texels. An exact
// match counts as one sample off by one, so that it can go into a mean.
func (p picture) psnr(format bcn.Format, blocks []byte) (float64, error) {
	decoded := make([]byte, len(p.pixels))
	err := format.Decode(decoded, format.PixelSize()*p.width, blocks, p.width, p.height)
	if format == bcn.BC6H {
		return halfPSNR(p.pixels, decoded), err
	}
	var squares uint64
	var samples int
	for texel := 0; texel < len(p.pixels); texel += 4 {
		if p.coverage && p.pixels[texel+3] == 0 {
			continue
		}
		for c := range format.Channels() {
			miss := int(p.pixels[texel+c]) - int(decoded[texel+c])
			squares += uint64(miss * miss)
			samples++
		}
	}
	return measure.PSNR(max(squares, 1), samples), err
}
