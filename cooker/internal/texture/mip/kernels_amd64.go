//go:build !purego

package mip

import "golang.org/x/sys/cpu"

//go:generate go -C ../../../../tools run ./mip -out ../cooker/internal/texture/mip/kernels_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		kernels = kernelSet{loadColorAVX2, loadDataAVX2, loadNormalAVX2, chooseAcross, chooseDown, storeColorAVX2, storeDataAVX2, storeNormalAVX2}
	}
}

const halvingTaps = 8

func chooseAcross(result, line []texel, starts []int32, weights []float32, taps int) {
	switch {
	case len(weights) > taps:
		acrossAVX2(result, line, starts, weights, taps, taps)
	case taps == halvingTaps:
		halveAVX2(result, line, weights)
	default:
		acrossAVX2(result, line, starts, weights, taps, 0)
	}
}

func chooseDown(result []texel, window [][]texel, weights []float32) {
	if len(weights) == halvingTaps {
		halveDownAVX2(result, window, weights)
	} else {
		downAVX2(result, window, weights)
	}
}

func loadColorAVX2(texels []texel, pixels []byte, t *tables)
func loadDataAVX2(texels []texel, pixels []byte)
func loadNormalAVX2(texels []texel, pixels []byte)
func halveAVX2(result, line []texel, weights []float32)
func acrossAVX2(result, line []texel, starts []int32, weights []float32, taps, stride int)
func halveDownAVX2(result []texel, window [][]texel, weights []float32)
func downAVX2(result []texel, window [][]texel, weights []float32)
func storeColorAVX2(pixels []byte, sharp, soft []texel, t *tables)
func storeDataAVX2(pixels []byte, texels []texel)
func storeNormalAVX2(pixels []byte, texels []texel)
