package decode

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

// BenchmarkDecode measures what the decoders here gain over the standard
// library's, which are not even asked to convert to RGBA.
func BenchmarkDecode(b *testing.B) {
	for _, name := range []string{
		"albedo_Avocado_baseColor.png", "normal_Lantern_normal.png", "alpha_shrub_sorrel_01_color_1k.png",
		"albedo_dutch_ship_medium_hull_diff_1k.jpg", "orm_dutch_ship_medium_hull_arm_1k.jpg",
	} {
		data := corpus.Read(b, "textures/game/"+name)
		b.Run(name+"/ours", func(b *testing.B) {
			for b.Loop() {
				if _, err := decodeAll(data); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(name+"/standard", func(b *testing.B) {
			for b.Loop() {
				if _, _, err := image.Decode(bytes.NewReader(data)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
