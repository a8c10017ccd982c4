package choose

import (
	"context"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/clip"
)

// CookClips makes a part of each clip that was chosen, given its animation.
func CookClips(ctx context.Context, rig *modelbuild.Rig, kept []Clip, animations []clipbuild.Animation, options modelbuild.Options, warnings *modelbuild.Warnings) ([]importer.Part, error) {
	results, err := clipbuild.Build(ctx, options.Pool, rig, animations, options.MaxError)
	if err != nil {
		return nil, err
	}
	parts := make([]importer.Part, len(results))
	for i, result := range results {
		if result.OverBudget {
			warnings.Add(codes.ClipPrecision, "32-bit floats cannot place a clip's nodes within max_error; move the model nearer the origin, or raise max_error", animations[i].Name)
		}
		parts[i] = importer.Part{Name: kept[i].Name, Origin: kept[i].Origin, Kind: asset.Clip, Version: clip.Layout.Version, Data: result.Data}
	}
	return parts, nil
}
