package motion

import (
	"fmt"
	"math"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/curve"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/clip"
)

// Take is one take, with its keys read. One goroutine may use it at a time.
type Take struct {
	// Seconds is its length.
	Seconds float32
	// Dropped says that it changes a property that no clip can hold.
	Dropped bool
	// Approximate says that it has handles whose bias or velocity is not followed.
	Approximate bool

	*Takes
	curves      curve.Reader
	start, stop int64
	tracks      map[target]track
	// rescaled has the nodes whose scale, or an ancestor's that they follow, is not that of their rest.
	rescaled map[*Node]scaleChange
	// lastTicks and lastTimes are of the latest motion, since most have the same.
	lastTicks []int64
	lastTimes []float32
	// keys is memory for ticks.
	keys []int64
}

// Open reads the keys of one of Stacks.
func (all *Takes) Open(stack *scene.Object) (*Take, error) {
	t := &Take{Takes: all, tracks: map[target]track{}, rescaled: map[*Node]scaleChange{}, start: math.MaxInt64, stop: math.MinInt64}
	t.curves.TicksPerSecond = all.ticksPerSecond
	var layers []*layer
	for o := range stack.Linked("AnimationLayer", "") {
		if o.Int("Mute", 0) != 0 {
			continue
		}
		const additive, byChannel, multiply = 0, 1, 0
		l := &layer{object: o, share: 1, lowest: len(layers) == 0}
		if !l.lowest {
			l.share = o.Number("Weight", 100) / 100
			l.adds = o.Int("BlendMode", additive) == additive
			l.addsAngles = o.Int("RotationAccumulationMode", 0) == byChannel
			l.multipliesScale = o.Int("ScaleAccumulationMode", multiply) == multiply
		}
		layers = append(layers, l)
		if err := t.readLayer(l); err != nil {
			return nil, err
		}
	}
	for _, l := range layers[min(1, len(layers)):] {
		for _, c := range t.tracks[target{object: l.object, property: layerWeight}] {
			l.keyedShare = c.curves[0]
			if c.stated[0] {
				l.share = c.still[0] / 100
			}
		}
	}
	return t, t.setRange(stack)
}

// setRange takes the stack's own, or else leaves that of the keys.
func (t *Take) setRange(stack *scene.Object) error {
	if start, stop := stack.Int("LocalStart", 0), stack.Int("LocalStop", 0); stop > start {
		t.start, t.stop = start, stop
	} else if t.stop < t.start {
		t.start, t.stop = 0, 0
	}
	seconds := (float64(t.stop) - float64(t.start)) / float64(t.ticksPerSecond)
	if seconds > clip.MaxDuration || t.start < -curve.MaxTicks || t.stop > curve.MaxTicks {
		return fmt.Errorf("it lasts %.0f seconds from %d, and the limit is an hour; leave it out with keep_clips", seconds, t.start/t.ticksPerSecond)
	}
	t.Seconds = float32(seconds)
	return nil
}

func (t *Take) readLayer(l *layer) error {
	const contributionSize = 128
	for node := range l.object.Linked("AnimationCurveNode", "") {
		targets := t.targets[node]
		if len(targets) == 0 {
			continue
		}
		if !t.scene.Spend(contributionSize * int64(len(targets)+len(node.Sources))) {
			return t.scene.Err()
		}
		c, err := t.readCurves(node, l)
		if err != nil {
			return fmt.Errorf("%.80q: %w", targets[0].object.Label(), err)
		}
		for _, driven := range targets {
			if driven.property != other {
				t.tracks[driven] = append(t.tracks[driven], c)
			} else if c.curves != [3]*curve.Curve{} {
				t.Dropped = true
			}
		}
	}
	return nil
}

// laneOf numbers "d|X", "d|Y" and "d|Z". A property of one number has its own name there.
func laneOf(name []byte) int {
	if len(name) == len("d|X") && name[2] >= 'X' && name[2] <= 'Z' {
		return int(name[2] - 'X')
	}
	return 0
}

func (t *Take) readCurves(node *scene.Object, l *layer) (contribution, error) {
	c := contribution{layer: l}
	for p := range node.Properties() {
		if value := p.Value(); value.IsNumber() {
			lane := laneOf(p.Name())
			c.still[lane], c.stated[lane] = value.Float(), true
		}
	}
	for _, link := range node.Sources {
		if !link.Is("AnimationCurve") {
			continue
		}
		keys, err := t.curves.Read(link.Record)
		if err != nil {
			return c, err
		}
		if len(keys.Times) == 0 {
			continue
		}
		t.start, t.stop = min(t.start, keys.Times[0]), max(t.stop, keys.Times[len(keys.Times)-1])
		if lane := laneOf(link.To); keys.Moves() {
			c.curves[lane] = new(keys)
			t.Approximate = t.Approximate || keys.Approximate()
		} else {
			c.still[lane], c.stated[lane] = keys.First(), true
		}
	}
	return c, nil
}
