package texture

import (
	"errors"
	"sync"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/formats/ktx2"
)

// level is a PSNR as the mean squared error that gives it, in thousandths and
// rounded down. A logarithm's last bits would vary by processor.
type level uint64

const (
	// floor is 35 dB, the least that auto lets blocks have.
	floor level = 20_562
	// searchable is 32 dB. A longer search seldom gains the rest.
	searchable level = 41_027
)

var errHopeless = errors.New("blocks cannot reach the floor")

func (s storage) hasFloor() bool { return s.reason == ktx2.Compressible || s.reason == ktx2.Searched }

// hope is the level under which no further search is tried.
func (s storage) hope() level {
	if s.quality == bc.Best {
		return floor
	}
	return searchable
}

// loss is what blocks have cost level 0 so far.
type loss struct {
	bc.Loss
	channels int
}

// isUnder judges colour and alpha apart, so that neither hides the other's damage.
func (l loss) isUnder(least level) bool {
	allowed := uint64(least) * l.Texels
	return 1000*l.Color > allowed*uint64(l.channels) || 1000*l.Alpha > allowed
}

// tally sums the loss of bands that are encoded at the same time.
type tally struct {
	mutex sync.Mutex
	sum   loss
}

func (t *tally) add(band bc.Loss) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.sum.Add(band)
}

// isBoundUnder reports whether a level of so many texels would be under least
// even if the rest of it lost nothing.
func (t *tally) isBoundUnder(least level, texels int) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	best := t.sum
	best.Texels = uint64(texels)
	return best.isUnder(least)
}
