package clip

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

const testTargets = 36

// everyTrack returns a clip with each property at each width, in each mode.
func everyTrack() Clip {
	random := rand.New(rand.NewPCG(1, 2))
	c := Clip{Header: Header{Skeleton: Skeleton{Nodes: testTargets, Weights: testTargets}, Duration: 0.06, Frames: 5, Moving: 16}}
	for _, width := range []Width{Wide, Narrow, Folded} {
		for i := range 8 {
			track := Track{Target: uint32(len(c.Tracks)), Offset: c.RowSize, Property: Property(i % 4), Width: width, Mode: Mode(i / 4)}
			for lane := range 4 {
				track.Origin[lane], track.Step[lane] = random.Float32()-0.5, random.Float32()/1e5
			}
			c.Tracks, c.RowSize = append(c.Tracks, track), c.RowSize+uint32(track.Size())
		}
	}
	for range c.Frames * c.RowSize / 4 {
		c.Rows = append(c.Rows, blob.Bytes([]float32{random.Float32()})...)
	}
	c.Rows = append(c.Rows, make([]byte, Slack)...)
	for _, track := range c.Tracks[:c.Moving] {
		for frame := 0; track.Mode == Stepped && frame < int(c.Frames); frame++ {
			copy(c.row(frame)[track.Offset:], blob.Bytes([]float32{c.FrameTime(frame) + 0.004}))
		}
	}
	for range c.Frames * c.Moving {
		c.Velocities = append(c.Velocities, Velocity(random.Uint32()))
	}
	for i := range testTargets {
		c.Names.Nodes = append(c.Names.Nodes, Name{Text: (*blob.Texts)(&c.Names.Text).Add(strconv.Itoa(i)), Parent: int32(i - 1)})
		c.Names.Weights = append(c.Names.Weights, Name{Parent: int32(i), Ordinal: 1})
	}
	return c
}

// playBothWays checks that the kernel and its twin agree, and that neither
// writes past a pose that is too short for the clip.
func playBothWays(t *testing.T, c *Clip, seconds float32, targets int) {
	t.Helper()
	var results [2][]float32
	for i, apply := range []func(*Pose, []Track, []byte, []byte, float32, float32){applyTracks, applyTracksPortable} {
		nodes, weights := make([]vec.Transform, testTargets+1), make([]float32, testTargets+1)
		from, to, share := c.locate(seconds)
		apply(&Pose{Nodes: nodes[:targets], Weights: weights[:targets]}, c.Tracks, c.row(from), c.row(to), share, seconds)
		if nodes[targets] != (vec.Transform{}) || weights[targets] != 0 {
			t.Fatalf("sampler %d wrote past a pose of %d", i, targets)
		}
		results[i] = append(weights, blob.Cast[float32](blob.Bytes(nodes))...)
	}
	for i, got := range results[0] {
		if want := results[1][i]; math.Float32bits(got) != math.Float32bits(want) && (vec.Finite(got) || vec.Finite(want)) {
			t.Fatalf("at %g s, number %d is %g, and %g by the portable twin", seconds, i, got, want)
		}
	}
	_, _ = NewOutline([]Member{{"0", -1}, {"1", 0}}, []Member{{"", 1}}).Bind(c) // it must not panic
	unnamed := *c
	unnamed.Names = Names{}
	unnamed.ApplyMotion(Motion{Nodes: make([]NodeMotion, targets), Weights: make([]float32, targets)}, seconds)
}

func TestKernelGivesTheBitsOfItsTwin(t *testing.T) {
	c := everyTrack()
	c.Tracks[8].Origin, c.Tracks[8].Step = vec.Vec4{}, vec.Vec4{} // a rotation of no length
	for targets := range testTargets + 1 {
		for _, seconds := range []float32{-1, 0, 0.003, 0.004, 1.0 / Rate, 0.03, 0.055, 0.06, 9, float32(math.NaN()), float32(math.Inf(1))} {
			playBothWays(t, &c, seconds, targets)
		}
	}
}

func TestEveryFrameIsFoundAtItsOwnTime(t *testing.T) {
	for _, duration := range []float32{0, 1e-9, 1.0 / Rate, 1.0666667, 1.0666666, 1.01, 600, MaxDuration} {
		for _, rate := range []int{Rate, 72, 75} {
			c := Clip{Header: Header{Duration: duration, Frames: uint32(FrameCount(duration, rate)), Rate: uint32(rate)}}
			findFrames(t, &c)
		}
	}
	findFrames(t, &Clip{Header: Header{Duration: 2, Frames: 5}, Times: []float32{0, 0.1, math.Nextafter32(1, 0), 1, 2}})
	for last := range MaxDuration*Rate + 1 {
		if got := FrameCount(float32(last)/Rate, Rate); got != last+1 {
			t.Fatalf("a clip that ends on frame %d has %d frames", last, got)
		}
	}
}

func findFrames(t *testing.T, c *Clip) {
	t.Helper()
	for frame := range int(c.Frames) {
		time := c.FrameTime(frame)
		if from, _, share := c.locate(time); from != frame || share != 0 {
			t.Fatalf("in %g s, frame %d is found at %d + %g", c.Duration, frame, from, share)
		}
		if from, to, _ := c.locate(math.Nextafter32(time, -1)); frame > 0 && (from != frame-1 || to != frame) {
			t.Fatalf("in %g s, the moment before frame %d is between %d and %d", c.Duration, frame, from, to)
		}
	}
}

func TestOpenIsAView(t *testing.T) {
	want := everyTrack()
	data := want.Encode()
	c, err := Open(data)
	if err != nil || c.Validate() != nil || !bytes.Equal(c.Encode(), data) {
		t.Fatalf("Open: %v; Validate: %v", err, c.Validate())
	}
	if allocations := testing.AllocsPerRun(10, func() { c, _ = Open(data) }); allocations != 0 {
		t.Errorf("Open allocates %g times", allocations)
	}
	for size := range data {
		if _, err := Open(data[:size]); !errors.Is(err, blob.ErrMalformed) {
			t.Fatalf("the first %d bytes: %v", size, err)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	nan := float32(math.NaN())
	for name, damage := range map[string]func(*Clip){
		"duration": func(c *Clip) { c.Duration = nan },
		"frames":   func(c *Clip) { c.Frames++ },
		"row size": func(c *Clip) { c.RowSize += 2 },
		"moving":   func(c *Clip) { c.Tracks = c.Tracks[:3] },
		"error":    func(c *Clip) { c.Error = nan },
		"property": func(c *Clip) { c.Tracks[20].Property = 4 },
		"width":    func(c *Clip) { c.Tracks[20].Width = 3 },
		"node":     func(c *Clip) { c.Tracks[0].Target = testTargets },
		"weight":   func(c *Clip) { c.Skeleton.Weights = 3 },
		"offset":   func(c *Clip) { c.Tracks[9].Offset = 1 << 31 },
		"step":     func(c *Clip) { copy(c.Rows[c.Tracks[12].Offset:], blob.Bytes([]float32{0.5})) },
		"rate":     func(c *Clip) { c.Rate = 120 },
		"times":    func(c *Clip) { c.Times = []float32{0, 0.03, nan, 0.01, 0.06} },
		"name":     func(c *Clip) { c.Names.Nodes[2].Text.Size = 999 },
		"parent":   func(c *Clip) { c.Names.Nodes[2].Parent = 2 },
		"owner":    func(c *Clip) { c.Names.Weights[2].Parent = -1 },
		"names":    func(c *Clip) { c.Names.Weights = nil },
		"origin":   func(c *Clip) { c.Tracks[9].Origin[1] = nan },
		"sample":   func(c *Clip) { copy(c.Rows[c.RowSize:], blob.Bytes([]float32{nan})) },
	} {
		damaged := everyTrack()
		damage(&damaged)
		c, err := Open(damaged.Encode())
		if err == nil {
			playBothWays(t, &c, 0.02, testTargets)
			err = c.Validate()
		}
		if !errors.Is(err, blob.ErrMalformed) {
			t.Errorf("bad %s: %v", name, err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	seed := everyTrack()
	f.Add(seed.Encode(), float32(0.02))
	f.Fuzz(func(t *testing.T, data []byte, seconds float32) {
		if c, err := Open(blob.Clone(data)); err == nil {
			_ = c.Validate() // playing must be safe whatever it says
			playBothWays(t, &c, seconds, testTargets)
		}
	})
}
