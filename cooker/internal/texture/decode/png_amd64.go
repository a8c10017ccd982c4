//go:build !purego

package decode

import "golang.org/x/sys/cpu"

//go:generate go -C ../../../../tools run ./pngrows -out ../cooker/internal/texture/decode/png_amd64.s

func init() {
	if cpu.X86.HasAVX2 {
		unfilter, addAlpha = unfilterAVX2, addAlphaAVX2
	}
}

func unfilterAVX2(filter uint8, row, filtered, top []byte, step int) {
	switch filter {
	case filterNone:
		copy(row, filtered)
	case filterSub:
		unfilterSub(row, filtered, top, step)
	case filterUp:
		unfilterUp(row, filtered, top, step)
	case filterAverage:
		unfilterAverage(row, filtered, top, step)
	case filterPaeth:
		unfilterPaeth(row, filtered, top, step)
	}
}

func addAlphaAVX2(pixels, row []byte) {
	addAlphaGroups(pixels, row)
	groups := len(pixels) / 16
	addAlphaPortable(pixels[16*groups:], row[12*groups:])
}

func unfilterSub(row, filtered, top []byte, step int)
func unfilterUp(row, filtered, top []byte, step int)
func unfilterAverage(row, filtered, top []byte, step int)
func unfilterPaeth(row, filtered, top []byte, step int)
func addAlphaGroups(pixels, row []byte)
