package vfs

import (
	"errors"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/shader"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/levelpatch"
)

// validate checks a blob against every rule of its format. Raw files have no
// rules, and other kinds are left to Mount.Check.
func validate(record pack.Record, kind asset.Kind, data []byte) error {
	if record == pack.LevelPatch {
		return check(levelpatch.Open(data))
	}
	switch kind {
	case asset.Model:
		return check(model.Open(data))
	case asset.Clip:
		return check(clip.Open(data))
	case asset.Texture:
		return validateTexture(data)
	case asset.Level:
		return check(level.Open(data))
	case asset.Shader:
		return check(shader.Open(data))
	case asset.Atlas:
		return check(atlas.Open(data))
	case asset.Sprite:
		_, err := atlas.SpriteLayout.Open(data)
		return err
	case asset.Table:
		return check(table.Open(data))
	}
	return nil
}

func validateTexture(data []byte) error {
	texture, err := ktx2.Open(data)
	if errors.Is(err, ktx2.ErrNeedsTranscoder) {
		_, err = ktx2.OpenUniversal(data)
		return err
	}
	return check(texture, err)
}

func check[View any, Pointer interface {
	*View
	Validate() error
}](view View, err error) error {
	if err != nil {
		return err
	}
	return Pointer(&view).Validate()
}

// sniff returns the kind and version that a plain file's first bytes claim.
func sniff(data []byte) (asset.Kind, uint16) {
	if headers := blob.Cast[blob.Header](data); len(headers) > 0 && string(headers[0].Magic[:]) == blob.Magic {
		if _, err := asset.ParseKind(headers[0].Kind.String()); err == nil {
			return headers[0].Kind, headers[0].Version
		}
	}
	if _, err := ktx2.Open(data); err == nil {
		return asset.Texture, ktx2.Layout.Version
	}
	return asset.Raw, 0
}
