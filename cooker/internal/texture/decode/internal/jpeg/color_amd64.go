//go:build !purego

package jpeg

import "golang.org/x/sys/cpu"

//go:generate go -C ../../../../../../tools run ./ycbcr -out ../cooker/internal/texture/decode/internal/jpeg/color_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		fromYCbCrVectors = fromYCbCrAVX2
	}
}

func fromYCbCrAVX2(pixels, luma, blue, red []byte) (done int)
