// Package measure gives the figures by which cooked assets are judged.
package measure

import "math"

// CacheSize is how many transformed vertices the modelled GPU remembers.
const CacheSize = 16

// ACMR returns how many vertices a GPU with a first-in, first-out cache of 16
// transforms for each triangle: 3 at worst, and near 0.5 at best.
func ACMR[Index uint16 | uint32](indices []Index) float32 {
	if len(indices) < 3 {
		return 0
	}
	var cache [CacheSize]Index
	misses := 0
next:
	for _, v := range indices {
		for _, cached := range cache[:min(misses, CacheSize)] {
			if cached == v {
				continue next
			}
		}
		cache[misses%CacheSize] = v
		misses++
	}
	return float32(float64(misses) / float64(len(indices)/3))
}

// PSNR returns the peak signal-to-noise ratio in decibels of a squared error
// that was summed over so many samples (pixels times channels). It is infinite
// when nothing was lost. Its last bits vary by CPU, so keep it out of blobs.
func PSNR(squaredError uint64, samples int) float64 { return PSNRUpTo(255, squaredError, samples) }

// PSNRUpTo is PSNR for samples that run up to peak, and not to 255.
func PSNRUpTo(peak int, squaredError uint64, samples int) float64 {
	return 10 * math.Log10(float64(peak*peak)*float64(samples)/float64(squaredError))
}
