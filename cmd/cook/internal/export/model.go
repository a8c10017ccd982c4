package export

import (
	"errors"
	"path"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/export/glb"
)

func exportModel(s subject) ([]byte, error) {
	m, err := model.Open(s.data)
	if err != nil {
		return nil, err
	}
	var clips []glb.Clip
	for i := range int(m.Clips.Count) {
		// A mod may have removed a clip.
		if entry, found := s.assets.FindPath(s.entry.Path() + asset.PartSeparator + m.ClipName(i)); found {
			data, err := entry.VerifiedBytes()
			if err != nil {
				return nil, err
			}
			clips = append(clips, glb.Clip{Name: path.Base(m.ClipName(i)), Data: data})
		}
	}
	return glb.Encode(s.data, glb.Options{LOD: s.LOD, Clips: clips, Texture: s.slotImage})
}

// slotImage decodes the texture that one of the subject's slots points to.
func (s subject) slotImage(slot int) (glb.Image, error) {
	refs := s.entry.Refs()
	if slot >= len(refs) {
		return glb.Image{}, errors.New("the index has no reference for it")
	}
	entry, found := s.assets.FindRef(refs[slot])
	if !found {
		return glb.Image{}, errors.New(refs[slot].ID.String() + " is not among the mounted assets")
	}
	data, err := entry.VerifiedBytes()
	if err != nil {
		return glb.Image{}, err
	}
	name := path.Base(entry.Path())
	if entry.Parent().IsZero() {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	if ktx2.IsUniversal(data) {
		return glb.Image{Name: name, Universal: data}, nil
	}
	file, err := mipAsPNG(data, 0)
	return glb.Image{Name: name, PNG: file}, err
}
