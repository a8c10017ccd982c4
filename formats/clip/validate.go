package clip

import (
	"fmt"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Validate checks every name, time and track, and every floating-point sample.
func (c *Clip) Validate() error {
	if err := c.checkSizes(); err != nil {
		return err
	}
	if !vec.Finite(c.Error) {
		return fmt.Errorf("%w: a clip's error is not a number", blob.ErrMalformed)
	}
	if !c.timesInOrder() {
		return fmt.Errorf("%w: a clip's frames do not run from its start to its end", blob.ErrMalformed)
	}
	if !c.Names.sound(c.Skeleton) {
		return errNames
	}
	var offset uint64
	for i := range c.Tracks {
		if fault := c.trackFault(i, offset); fault != "" {
			return fmt.Errorf("%w: track %d of a clip %s", blob.ErrMalformed, i, fault)
		}
		offset += uint64(c.Tracks[i].Size())
	}
	return nil
}

// trackFault says what is wrong with track i, whose sample should be at offset.
// Since samples cannot overlap, checking them all takes one pass over the rows.
func (c *Clip) trackFault(i int, offset uint64) string {
	track, targets := &c.Tracks[i], c.Skeleton.Nodes
	if track.Property == Weight {
		targets = c.Skeleton.Weights
	}
	switch {
	case track.Property > Weight || track.Mode > Stepped || track.Width != Folded && track.Width != Narrow && track.Width != Wide:
		return "is of an unknown type"
	case track.Target >= targets:
		return "has no target"
	case uint64(track.Offset) != offset || offset+uint64(track.Size()) > uint64(c.RowSize):
		return "is out of its place in the row"
	case !vec.Finite(track.Origin[:]...) || !vec.Finite(track.Step[:]...) || track.Width == Wide && !c.finiteSamples(track):
		return "holds a value that is not a number"
	case track.Width != Folded && track.Mode == Stepped && !c.stepsInOrder(track):
		return "steps outside a frame"
	}
	return ""
}

func (c *Clip) stepsInOrder(track *Track) bool {
	for frame := range int(c.Frames) - 1 {
		if time := c.StepTime(track, frame); !(time > c.FrameTime(frame) && time <= c.FrameTime(frame+1)) {
			return false
		}
	}
	return true
}

func (c *Clip) finiteSamples(track *Track) bool {
	for frame := range int(c.Frames) {
		if sample := track.sample(c.row(frame)); !vec.Finite(sample[:track.Property.Lanes()]...) {
			return false
		}
	}
	return true
}
