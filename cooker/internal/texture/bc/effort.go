package bc

// effort is what a Quality means for BC7. An error is a block's summed squares;
// an opaque image of 35 dB has a mean of about 1,000.
type effort struct {
	// A block is fitted in another mode when it is estimated to gain more than
	// these, and has its partitions scored when its error is over poor. All
	// three are multiples of the band's mean error in mode 6.
	planesGain, splitGain, poor float32
	// hope is how many times too high an estimate may be.
	hope float32
	// thorough tries every promising form of modes 4 and 5, and all 64 partitions.
	thorough bool
	// partitions is how many of the best partitions are fitted.
	partitions int
	// refinements counts the rounds of each fit.
	refinements int

	// A block whose error is still over hard is searched further, whatever the mean.
	hard int32
	// inTwo and inThree are how many of the best partitions that search fits.
	inTwo, inThree int
}

var efforts = [...]effort{
	Default: {
		planesGain: 0.2, splitGain: 0.3, poor: 1.4, hope: 1, partitions: 1, refinements: 1,
		hard: 1000, inTwo: 4, inThree: 2,
	},
	Best: {
		hope: 4, thorough: true, partitions: 4, refinements: 2,
		hard: 500, inTwo: 16, inThree: 4,
	},
}
