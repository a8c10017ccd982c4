// Package clip is the layout of a cooked animation, and the sampling of it.
//
// A clip holds frames at a fixed rate, or rarely at listed times, and one at its
// exact end. Each frame is a row of the same size, so any time is found at once,
// and a player keeps no cursor. A clip names the nodes that it moves, and
// [Outline.Bind] finds them in a model. docs/formats/clip.md gives the bytes.
package clip

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Layout is the version that this package writes. It also reads the first.
var Layout = blob.Layout{
	Kind: asset.Clip, Version: 2, Sections: sectionCount,
	Older: &blob.Older{Layout: blob.Layout{Kind: asset.Clip, Version: 1, Sections: 4}, Upgrade: upgradeFirst},
}

// upgradeFirst gives a clip of version 1 the header's last field, and no names or times.
func upgradeFirst(old *blob.View) ([][]byte, error) {
	const digestSize = 8
	return [][]byte{
		sectionHeader:     slices.Concat(blob.Section[byte](old, 0), make([]byte, digestSize)),
		sectionTracks:     blob.Section[byte](old, 1),
		sectionRows:       blob.Section[byte](old, 2),
		sectionVelocities: blob.Section[byte](old, 3),
	}, nil
}

const (
	sectionHeader = iota
	sectionTracks
	sectionNodes
	sectionWeights
	sectionText
	sectionTimes
	sectionRows
	sectionVelocities
	sectionCount
)

const (
	// Rate is the usual number of frames in a second.
	Rate = 60
	// MaxRate is the highest.
	MaxRate = 240
	// MaxDuration is the length of the longest clip, in seconds.
	MaxDuration = 3600
	// Slack is the number of zero bytes after the last row, which lets a vector
	// load at any offset in a row stay inside the blob.
	Slack = 32
)

// Header describes a clip.
type Header struct {
	// Skeleton is the model whose nodes and weights the tracks number. A clip
	// with names has the counts of its own, and no Hierarchy.
	Skeleton Skeleton
	// Duration is the time of the last frame, in seconds. A pose has zero.
	Duration float32
	// Frames is FrameCount(Duration, FrameRate()), or else the number of Times.
	Frames uint32
	// RowSize is the size of one frame's samples, in bytes.
	RowSize uint32
	// Moving counts the tracks that have velocities, which come first.
	Moving uint32
	// Error bounds how far from the source, in metres, a point 3 cm from a node
	// is in model space, at every frame, every 1/60 s and every source key.
	Error float32
	// Rate is the number of frames in a second. Zero stands for the usual one.
	Rate uint32
	// Digest is the same for clips with the same tracks and names, which so bind
	// alike. Encode and Blank set it.
	Digest uint64
}

// Skeleton identifies the models that a clip without names fits.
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
	// Target is the index of a node, or of a morph weight: among the clip's
	// Names, or if it has none, in the model.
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
	Names  Names
	// Times, unless empty, has the time of each frame, in place of a rate.
	Times []float32
	// Rows holds RowSize bytes for each frame, and then Slack.
	Rows []byte
	// Velocities holds Moving values for each frame, in the order of Tracks.
	Velocities []Velocity
}

// Encode returns the clip as a blob.
func (c *Clip) Encode() []byte {
	return Layout.Encode(append(c.tables(), c.Rows, blob.Bytes(c.Velocities))...)
}

// Blank is Encode with zeros for the rows and velocities, for a writer to open
// and fill in place.
func (c *Clip) Blank() []byte {
	const velocitySize = 4
	frames := int(c.Frames)
	return Layout.EncodeWithRoom(c.tables(), frames*int(c.RowSize)+Slack, frames*int(c.Moving)*velocitySize)
}

// tables returns the sections before the rows.
func (c *Clip) tables() [][]byte {
	sections := [][]byte{
		sectionTracks:  blob.Bytes(c.Tracks),
		sectionNodes:   blob.Bytes(c.Names.Nodes),
		sectionWeights: blob.Bytes(c.Names.Weights),
		sectionText:    c.Names.Text,
		sectionTimes:   blob.Bytes(c.Times),
	}
	header := c.Header
	if c.Named() {
		header.Digest = digest(sections[sectionTracks:sectionTimes])
	}
	sections[sectionHeader] = blob.Bytes([]Header{header})
	return sections
}

// digest joins two checksums that processors have instructions for. It need not
// resist a forger, who gains only a wrong pose.
func digest(sections [][]byte) uint64 {
	var high, low uint32
	castagnoli := crc32.MakeTable(crc32.Castagnoli)
	for _, section := range sections {
		high = crc32.Update(high, castagnoli, section)
		low = crc32.Update(low, crc32.IEEETable, section)
	}
	return uint64(high)<<32 | uint64(low)
}

// SetError changes Header.Error in a blob that Blank made.
func SetError(data []byte, metres float32) {
	view, _ := Layout.Open(data)
	blob.Record[Header](&view, sectionHeader).Error = metres
}

// Open views a blob. It checks the header and the sizes of the sections, and
// copies or allocates only for an older version. No clip that opens can make
// Bind, Apply or ApplyMotion panic.
func Open(data []byte) (Clip, error) {
	view, err := Layout.Open(data)
	if err != nil {
		return Clip{}, err
	}
	header := blob.Record[Header](&view, sectionHeader)
	c := Clip{
		Tracks: blob.Section[Track](&view, sectionTracks),
		Names: Names{
			Nodes:   blob.Section[Name](&view, sectionNodes),
			Weights: blob.Section[Name](&view, sectionWeights),
			Text:    blob.Section[byte](&view, sectionText),
		},
		Times:      blob.Section[float32](&view, sectionTimes),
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
	timely := c.Duration >= 0 && c.Duration <= MaxDuration && c.Rate <= MaxRate
	if !timely || int(c.Frames) != cmp.Or(len(c.Times), FrameCount(c.Duration, c.FrameRate())) {
		return fmt.Errorf("%w: a clip of %g s has %d frames", blob.ErrMalformed, c.Duration, c.Frames)
	}
	if uint64(len(c.Rows)) != frames*uint64(c.RowSize)+Slack || uint64(len(c.Velocities)) != frames*uint64(c.Moving) || uint64(c.Moving) > uint64(len(c.Tracks)) {
		return fmt.Errorf("%w: a clip's sections do not match its header", blob.ErrMalformed)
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
