// Package clip is the layout of a cooked animation, and the sampling of it.
//
// A clip holds a frame every 1/60 s and one at its exact end. Each frame is a
// row of the same size, so any time is found by one multiplication, and a
// player keeps no cursor. docs/formats/clip.md gives the bytes.
package clip

import (
	"fmt"
	"hash/fnv"
	"math"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Layout is the version that this package reads and writes.
var Layout = blob.Layout{Kind: asset.Clip, Version: 1, Sections: sectionCount}

const (
	sectionHeader = iota
	sectionTracks
	sectionRows
	sectionVelocities
	sectionCount
)

const (
	// Rate is the number of frames in a second.
	Rate = 60
	// MaxDuration is the length of the longest clip, in seconds.
	MaxDuration = 3600
	// Slack is the number of zero bytes after the last row, which lets a vector
	// load at any offset in a row stay inside the blob.
	Slack = 32
)

// Header describes a clip.
type Header struct {
	Skeleton Skeleton
	// Duration is the time of the last frame, in seconds. A pose has zero.
	Duration float32
	// Frames is FrameCount(Duration).
	Frames uint32
	// RowSize is the size of one frame's samples, in bytes.
	RowSize uint32
	// Moving counts the tracks that have velocities, which come first.
	Moving uint32
	// Error is how far from the source, in metres, a point 3 cm from a node
	// can be in model space, as measured at every frame.
	Error float32
	_     uint32
}

// Skeleton identifies the models that a clip fits.
type Skeleton struct {
	Nodes, Weights uint32
	// Hierarchy is a hash of the nodes' parents.
	Hierarchy uint64
}

// SkeletonOf describes a model, given each node's parent and the number of
// its morph weights.
func SkeletonOf(parents []int32, weights int) Skeleton {
	digest := fnv.New64a()
	_, _ = digest.Write(blob.Bytes(parents)) // a hash never fails
	return Skeleton{Nodes: uint32(len(parents)), Weights: uint32(weights), Hierarchy: digest.Sum64()}
}

// Property is what a track animates.
type Property uint8

// The properties. All but Weight are those of a node.
const (
	Rotation Property = iota
	Translation
	Scale
	Weight
)

// Lanes returns how many numbers make one value of the property.
func (p Property) Lanes() int {
	switch p {
	case Rotation:
		return 4
	case Weight:
		return 1
	}
	return 3
}

// Width is the size of one lane of a track's samples, in bytes.
type Width uint8

// The widths.
const (
	Folded Width = 0 // no samples: the value is Origin
	Narrow Width = 2 // uint16
	Wide   Width = 4 // float32
)

// Mode is how a track gets from one frame to the next.
type Mode uint8

// The modes. In each row, a Stepped track has a float32 before its lanes: the
// time at which the next row takes over. So steps need not fall on frames.
const (
	Linear Mode = iota
	Stepped
)

// StepTimeSize is the size of that float32.
const StepTimeSize = 4

// Track animates one property. Each lane of its value is Origin plus Step
// times the sample. A rotation is then normalised.
type Track struct {
	Origin, Step vec.Vec4
	// Target is the index of a node, or of a morph weight.
	Target uint32
	// Offset places the track's sample in each row, in bytes.
	Offset   uint32
	Property Property
	Width    Width
	Mode     Mode
	_        uint8
}

// Clip is a view of a cooked animation. What it has no track for stays at rest.
type Clip struct {
	Header
	Tracks []Track
	// Rows holds RowSize bytes for each frame, and then Slack.
	Rows []byte
	// Velocities holds Moving values for each frame, in the order of Tracks.
	Velocities []Velocity
}

// Encode returns the clip as a blob.
func (c *Clip) Encode() []byte {
	return Layout.Encode(blob.Bytes([]Header{c.Header}), blob.Bytes(c.Tracks), c.Rows, blob.Bytes(c.Velocities))
}

// Blank returns a blob whose rows and velocities are zero, for a writer to open
// and fill in place.
func Blank(header Header, tracks []Track) []byte {
	const velocitySize = 4
	frames := int(header.Frames)
	return Layout.EncodeWithRoom([][]byte{blob.Bytes([]Header{header}), blob.Bytes(tracks)},
		frames*int(header.RowSize)+Slack, frames*int(header.Moving)*velocitySize)
}

// SetError changes Header.Error in a blob that Blank made.
func SetError(data []byte, metres float32) {
	view, _ := Layout.Open(data)
	blob.Record[Header](&view, sectionHeader).Error = metres
}

// Open views a blob. It checks the header and the sizes of the sections, and
// neither copies nor allocates. No clip that opens can make Apply or ApplyMotion panic.
func Open(data []byte) (Clip, error) {
	view, err := Layout.Open(data)
	if err != nil {
		return Clip{}, err
	}
	header := blob.Record[Header](&view, sectionHeader)
	c := Clip{
		Tracks:     blob.Section[Track](&view, sectionTracks),
		Rows:       blob.Section[byte](&view, sectionRows),
		Velocities: blob.Section[Velocity](&view, sectionVelocities),
	}
	if err := view.Err(); err != nil {
		return Clip{}, err
	}
	c.Header = *header
	if err := c.checkSizes(); err != nil {
		return Clip{}, err
	}
	return c, nil
}

func (c *Clip) checkSizes() error {
	frames := uint64(c.Frames)
	if timely := c.Duration >= 0 && c.Duration <= MaxDuration; !timely || int(c.Frames) != FrameCount(c.Duration) {
		return fmt.Errorf("%w: a clip of %g s has %d frames", blob.ErrMalformed, c.Duration, c.Frames)
	}
	if uint64(len(c.Rows)) != frames*uint64(c.RowSize)+Slack || uint64(len(c.Velocities)) != frames*uint64(c.Moving) || uint64(c.Moving) > uint64(len(c.Tracks)) {
		return fmt.Errorf("%w: a clip's sections do not match its header", blob.ErrMalformed)
	}
	return nil
}

// Validate checks every track and every floating-point sample.
func (c *Clip) Validate() error {
	if err := c.checkSizes(); err != nil {
		return err
	}
	if !vec.Finite(c.Error) {
		return fmt.Errorf("%w: a clip's error is not a number", blob.ErrMalformed)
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

// Size returns the bytes that the track takes in each row.
func (t *Track) Size() int {
	size := int(t.Width) * t.Property.Lanes()
	if size > 0 && t.Mode != Linear {
		size += StepTimeSize
	}
	return size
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

// FrameCount returns the number of frames in a clip of that many seconds. An
// end that only rounding has put after a frame replaces that frame.
func FrameCount(duration float32) int {
	const rounding = 1.0 / 256 // of a frame
	if duration == 0 {
		return 1
	}
	intervals := max(1, int(math.Ceil(float64(float64(duration)*Rate)-rounding)))
	// Past half an hour, a frame's own time can be rounded by more than that.
	if float32(intervals-1)/Rate >= duration {
		intervals--
	}
	return intervals + 1
}

// FrameTime returns the time of a frame, in seconds.
func (h *Header) FrameTime(frame int) float32 {
	if frame+1 >= int(h.Frames) {
		return h.Duration
	}
	return float32(frame) / Rate
}
