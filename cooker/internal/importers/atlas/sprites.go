package atlas

import (
	"errors"
	"fmt"
	"image"
	"io/fs"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/problem"
)

// sprite is one image file.
type sprite struct {
	name   string
	size   image.Point
	frames []frame
	// Animation is empty for any file but Aseprite's.
	decode.Animation
	decode func(frame int) ([]byte, error)
	// fitsPages is false if the file has what only a texture of its own keeps: 16
	// bits, or frames that are not read.
	fitsPages bool
}

// openSprites reads an atlas's source, and the header of each image.
func openSprites(source *importer.Source) (*recipe, []*sprite, error) {
	if decode.IsAseprite(source.Data) {
		only, err := openSprite("", source.Data)
		if err != nil {
			return nil, nil, err
		}
		return newRecipe(nil), []*sprite{only}, checkCounts([]*sprite{only})
	}
	from, err := parse(source.Data)
	if err != nil {
		return nil, nil, err
	}
	names, err := from.list(source)
	if err != nil {
		return nil, nil, err
	}
	if len(names) > maxFrames {
		return nil, nil, tooMuch(maxFrames, "frames")
	}
	source.Expect(names)
	sprites, failures := make([]*sprite, len(names)), make([]error, len(names))
	source.Pool.For(len(names), func(i int) {
		sprites[i], failures[i] = readSprite(source, names[i])
	})
	if i := slices.IndexFunc(failures, isMissing); i >= 0 {
		return nil, nil, problem.Problem{
			Line:    from.line,
			Message: fmt.Sprintf("%q is the base's, and a mod cannot pack it again", names[i]),
			Fix:     "to replace one sprite, override its image; to add sprites, give your atlas another name",
		}
	}
	if err := inFiles(failures, func(i int) string { return names[i] }); err != nil {
		return nil, nil, err
	}
	sprites = slices.DeleteFunc(sprites, func(s *sprite) bool { return s == nil })
	if len(sprites) == 0 {
		return nil, nil, problem.Problem{Line: from.line, Message: "the patterns leave the atlas with no sprites"}
	}
	return from, sprites, checkCounts(sprites)
}

// isMissing is true only in a mod, whose patterns also match the base's assets.
func isMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) }

// readSprite returns nil for a file that only shares Aseprite's extension.
func readSprite(source *importer.Source, name string) (*sprite, error) {
	data, err := source.Read(name)
	if err != nil || decode.IsOtherASE(data) {
		return nil, err
	}
	return openSprite(name, data)
}

func openSprite(name string, data []byte) (*sprite, error) {
	if decode.IsAseprite(data) {
		animation, err := decode.OpenAnimation(data)
		if err != nil {
			return nil, err
		}
		s := &sprite{name: name, size: image.Pt(animation.Width, animation.Height), Animation: *animation, decode: animation.Frame, fitsPages: true}
		for _, duration := range animation.Durations {
			s.frames = append(s.frames, frame{milliseconds: duration})
		}
		return s, nil
	}
	stored, err := decode.Open(data)
	if err != nil {
		return nil, err
	}
	file := stored.AsShown()
	return &sprite{
		name:   name,
		size:   image.Pt(file.Width, file.Height),
		frames: make([]frame, 1),
		// A File keeps what it has decoded, so this one is not kept.
		decode:    func(int) ([]byte, error) { return pixelsOf(data) },
		fitsPages: !file.Animated && file.Bits == 8,
	}, nil
}

func pixelsOf(data []byte) ([]byte, error) {
	file, err := decode.Open(data)
	if err != nil {
		return nil, err
	}
	return file.AsShown().Pixels()
}

func checkCounts(sprites []*sprite) error {
	var frames, pixels int64
	for _, s := range sprites {
		frames += int64(len(s.frames))
		pixels += int64(len(s.frames)) * int64(s.size.X) * int64(s.size.Y)
	}
	switch {
	case frames > maxFrames:
		return tooMuch(maxFrames, "frames")
	case pixels > maxDecoded:
		return tooMuch(maxDecoded, "pixels")
	}
	return nil
}

func tooMuch(limit int, what string) error {
	return problem.Problem{Message: fmt.Sprintf("the sprites have more than %d %s", limit, what), Fix: "split them among several atlases"}
}

// inFiles returns the first failure of each file, placed in that file.
func inFiles(failures []error, nameOf func(int) string) error {
	var all problem.List
	for i, err := range failures {
		if err == nil || len(all) > 0 && all[len(all)-1].Input == nameOf(i) {
			continue
		}
		failure := problem.From("", err)[0]
		failure.Input = nameOf(i)
		all = append(all, failure)
	}
	return all.Err()
}
