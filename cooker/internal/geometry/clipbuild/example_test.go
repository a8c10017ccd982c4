package clipbuild_test

import (
	"context"
	"fmt"

	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

func ExampleBuild() {
	rig := modelbuild.Rig{Parents: []int32{-1}, Rest: []vec.Transform{vec.Identity()}}
	lift := clipbuild.Animation{Name: "lift", Duration: 2, Channels: []clipbuild.Channel{
		{Property: clip.Translation, Times: []float32{0, 2}, Values: []float32{0, 0, 0, 0, 3, 0}},
	}}
	results, err := clipbuild.Build(context.Background(), nil, &rig, []clipbuild.Animation{lift}, 0.00025)
	if err != nil {
		panic(err)
	}
	cooked, _ := clip.Open(results[0].Data)
	fmt.Printf("%d frames of %d bytes, within %.2f mm\n", cooked.Frames, cooked.RowSize, cooked.Error*1000)
	// Output: 121 frames of 6 bytes, within 0.05 mm
}
