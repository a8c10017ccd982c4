package mip

import (
	"sync"

	"github.com/galley/galley/internal/srgb"
)

// tables convert between bytes and the space where colour is averaged.
type tables struct {
	// weight is alpha, plus so little that it decides only where all alpha is
	// zero. Colour under a transparent area then survives.
	weight [256]float32
	srgb.Table
}

var colorTables = sync.OnceValue(func() *tables {
	t := &tables{Table: *srgb.Bytes()}
	for code := range t.weight {
		t.weight[code] = float32(code)/255 + 0x1p-20
	}
	return t
})
