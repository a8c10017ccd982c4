package mip

import "github.com/galley/galley/cooker/work"

// emitWithCoverage corrects the alpha of the filtered levels and emits them.
// It runs last, since it needs each level whole, and so that no level is
// filtered from a corrected one.
func (p *pipeline) emitWithCoverage(pool *work.Pool) {
	texels := int64(p.Source.X) * int64(p.Source.Y)
	filtered := p.stages[1:]
	pool.For(len(filtered), func(level int) {
		stage := filtered[level]
		last := &stage[len(stage)-1]
		wanted := (p.passing.Load()*int64(last.Width)*int64(last.Y+last.Height) + texels/2) / texels
		keepCoverage(stage, p.Cutoff, int(wanted))
		pool.For(len(stage), func(i int) {
			if p.ctx.Err() == nil {
				p.emit(stage[i].Band)
			}
			stage[i].release()
		})
	})
}

// passing counts the texels whose alpha is at least cutoff.
func passing(pixels []byte, cutoff uint8) (count int) {
	for i := 3; i < len(pixels); i += 4 {
		count += (int(pixels[i]) + 256 - int(cutoff)) >> 8
	}
	return count
}

// keepCoverage bends a level's alpha so that the wanted number of texels pass,
// the most opaque first. Alpha of 0 and 255 is left alone.
func keepCoverage(level []task, cutoff uint8, wanted int) {
	var counts [256]int
	for i := range level {
		for at, pixels := 3, level[i].Pixels; at < len(pixels); at += 4 {
			counts[pixels[at]]++
		}
	}
	// Texels above pivot pass. Of those at pivot, only tied pass.
	pivot, tied := 254, max(wanted-counts[255], 0)
	for ; pivot > 1 && (tied > counts[pivot] || tied == counts[pivot] && pivot >= int(cutoff)); pivot-- {
		tied -= counts[pivot]
	}
	if unchanged := tied == 0 && pivot == int(cutoff)-1; unchanged {
		return
	}
	curve := alphaCurve(pivot, int(cutoff))
	// A fine pattern averages to one alpha, so ties are spread evenly, and far
	// enough from the cut-off that block compression keeps them apart.
	const margin = 8
	pass, fail := uint8(min(int(cutoff)+margin, 255)), uint8(max(int(cutoff)-margin, 0))
	owed := counts[pivot] / 2
	for i := range level {
		for at, pixels := 3, level[i].Pixels; at < len(pixels); at += 4 {
			if int(pixels[at]) != pivot {
				pixels[at] = curve[pixels[at]]
			} else if owed += tied; owed >= counts[pivot] {
				pixels[at], owed = pass, owed-counts[pivot]
			} else {
				pixels[at] = fail
			}
		}
	}
}

// alphaCurve is two straight lines that take the values on each side of pivot
// to the same side of cutoff.
func alphaCurve(pivot, cutoff int) (curve [256]uint8) {
	for alpha := range pivot {
		curve[alpha] = uint8(alpha * cutoff / pivot)
	}
	for alpha := pivot + 1; alpha < len(curve); alpha++ {
		curve[alpha] = uint8(255 - (255-alpha)*(255-cutoff)/(255-pivot))
	}
	return curve
}
