package mip

// axis is the filter along one side of an image.
type axis struct {
	from, to int
	repeat   bool
	// taps is how many texels each result reads. It is even.
	taps int
	// phases is after how many results the weights repeat.
	phases int
}

func newAxis(from, to int, repeat bool) axis {
	a := axis{from: from, to: to, repeat: repeat, taps: 2, phases: to}
	if from != to {
		a.taps = max(((4*from+to-1)/to+1)&^1, 4)
	}
	if from%to == 0 {
		a.phases = 1
	}
	return a
}

// start returns the first texel that result i reads, which may lie outside the image.
func (a axis) start(i int) int {
	if a.from == a.to {
		return i
	}
	// The first centre within the filter's reach; the offset keeps the
	// dividend positive, so that the division rounds down.
	return ((2*i+1)*a.from-2*a.unit()-a.to+2*a.to*a.taps)/(2*a.to) - a.taps + 1
}

// unit is half the filter's reach: a result's width, or a texel's if that is
// more. A texel is 2*to wide on this scale.
func (a axis) unit() int { return 2 * max(a.from, a.to) }

// texel brings a place outside the image back into it.
func (a axis) texel(i int) int {
	switch {
	case i >= 0 && i < a.from:
		return i
	case a.repeat:
		return (i%a.from + a.from) % a.from
	}
	return min(max(i, 0), a.from-1)
}

// weights fills in the taps of result i. The sharp ones sum to one, and the
// soft ones are their magnitudes.
func (a axis) weights(sharp, soft []float32, i int) {
	if a.from == a.to {
		sharp[0], sharp[1], soft[0], soft[1] = 1, 0, 1, 0
		return
	}
	cubic := mitchell
	if a.to > a.from {
		cubic = catmullRom
	}
	start, sum := a.start(i), float32(0)
	for tap := range a.taps {
		distance := int64(2*(start+tap)+1)*int64(a.to) - int64(2*i+1)*int64(a.from)
		sharp[tap] = float32(cubic(max(distance, -distance), int64(a.unit())))
		sum += sharp[tap]
	}
	for tap := range a.taps {
		sharp[tap] /= sum
		soft[tap] = max(sharp[tap], -sharp[tap])
	}
}

// mitchell returns the cubic at x/unit, times 18*unit³.
func mitchell(x, unit int64) int64 {
	switch {
	case x < unit:
		return (21*x-36*unit)*x*x + 16*unit*unit*unit
	case x < 2*unit:
		return ((36*unit-7*x)*x-60*unit*unit)*x + 32*unit*unit*unit
	}
	return 0
}

// catmullRom returns the cubic at x/unit, times 2*unit³. It passes through its
// samples, where Mitchell's would blur an image that grows by a texel or two.
func catmullRom(x, unit int64) int64 {
	switch {
	case x < unit:
		return (3*x-5*unit)*x*x + 2*unit*unit*unit
	case x < 2*unit:
		return ((5*unit-x)*x-8*unit*unit)*x + 4*unit*unit*unit
	}
	return 0
}
