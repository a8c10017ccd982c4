package gltf

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/choose"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// chooseClips lists the animations to cook. No other is read.
func (f *file) chooseClips() (err error) {
	names := make([]string, len(f.doc.Animations))
	for i, animation := range f.doc.Animations {
		names[i] = animation.Name
	}
	f.kept, err = choose.Clips(f.source.Settings, names, &f.warnings)
	for _, kept := range f.kept {
		f.raw.Clips = append(f.raw.Clips, kept.Name)
		f.raw.ClipExtras = append(f.raw.ClipExtras, f.doc.Animations[kept.Index].Extras)
	}
	return err
}

// clips cooks each animation that is kept.
func (f *file) clips(ctx context.Context, rig modelbuild.Rig) ([]importer.Part, error) {
	animations := make([]clipbuild.Animation, len(f.kept))
	reader := animationReader{
		file: f, weights: rig.NodeWeights,
		claims: make([][clip.Weight]int, len(rig.Rest)), weightClaims: make([]int, len(rig.Weights)),
	}
	for i := range animations {
		if err := reader.read(f.kept[i].Index, &animations[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", reader.place, err)
		}
	}
	return choose.CookClips(ctx, &rig, f.kept, animations, f.options, &f.warnings)
}

// timeline is an accessor of key times, which many channels may share.
type timeline struct {
	times  []float32
	end    float32
	sorted bool
	// between counts the times that are not those of the usual frames.
	between int
	err     error
}

func (f *file) timeline(input whole) *timeline {
	if f.timelines == nil {
		f.timelines = make([]*timeline, len(f.doc.Accessors))
	}
	known, err := element(f.timelines, input, "accessor")
	if err != nil {
		return &timeline{err: err}
	}
	if *known != nil {
		return *known
	}
	t := &timeline{}
	t.times, t.err = f.floats(input, 1)
	if !vec.Finite(t.times...) {
		t.err = errors.New("a key's time is NaN or infinite")
	} else if len(t.times) > 0 {
		t.end, t.sorted = slices.Max(t.times), slices.IsSorted(t.times)
	}
	for _, time := range t.times {
		if float32(math.Round(float64(time)*clip.Rate))/clip.Rate != time {
			t.between++
		}
	}
	*known = t
	return t
}

// clipMemory estimates what cooking the clips takes. That follows their lengths,
// more than their keys: two keys may span an hour.
func (f *file) clipMemory() int64 {
	var tracked int64
	for _, kept := range f.kept {
		animation := &f.doc.Animations[kept.Index]
		var end float32
		var tracks int64
		var between int
		for _, channel := range animation.Channels {
			if sampler, err := element(animation.Samplers, channel.Sampler, "sampler"); err == nil {
				keys := f.timeline(sampler.Input)
				end, tracks = max(end, keys.end), tracks+f.movingTracks(&channel, sampler, len(keys.times))
				between = max(between, keys.between)
			}
		}
		// A key between frames is sampled to measure the clip, and may then become a frame.
		tracked += tracks * int64(clip.FrameCount(min(end, clip.MaxDuration), clip.Rate)+2*between)
	}
	return min(tracked, clipbuild.MaxModelSamples) * clipbuild.BytesPerSample
}

// movingTracks returns the most tracks with samples that a channel can become.
func (f *file) movingTracks(channel *animationChannel, sampler *animationSampler, keys int) int64 {
	if keys < 2 {
		return 0
	}
	if channel.Target.Path == paths[clip.Weight] {
		if output, err := element(f.doc.Accessors, sampler.Output, "accessor"); err == nil {
			return int64(max(output.Count.int()/keys, 1))
		}
	}
	return 1
}

// animationReader turns the document's animations into channels on cooked nodes.
type animationReader struct {
	*file
	weights []model.Range
	// claims has, for each property of each cooked node, the number of the last
	// animation to key it, and weightClaims the same for each morph weight.
	claims       [][clip.Weight]int
	weightClaims []int
	// number counts the animation being read from 1, and place describes it.
	number int
	place  string
	// current has the times of the channel being read.
	current *timeline
}

func (r *animationReader) read(index int, into *clipbuild.Animation) error {
	source := &r.doc.Animations[index]
	r.number, r.place = index+1, modelbuild.Place("animation", source.Name, index)
	into.Name, into.Channels = r.place, make([]clipbuild.Channel, 0, len(source.Channels))
	for i := range source.Channels {
		if err := r.readChannel(source, &source.Channels[i], into); err != nil {
			return fmt.Errorf("channel %d: %w", i, err)
		}
	}
	return nil
}

func (r *animationReader) readChannel(source *animation, channel *animationChannel, into *clipbuild.Animation) error {
	sampler, err := element(source.Samplers, channel.Sampler, "sampler")
	if err != nil {
		return err
	}
	keys := clipbuild.Channel{Interpolation: r.interpolation(sampler.Interpolation)}
	r.current = r.timeline(sampler.Input)
	if r.current.err != nil {
		return r.current.err
	}
	keys.Times = r.current.times
	if len(keys.Times) == 0 {
		r.warn(codes.DroppedChannel, "an animation channel with no keys is dropped", r.place)
		return nil
	}
	// A channel that is dropped still counts toward the length of its clip.
	into.Duration = max(into.Duration, r.current.end)
	if wanted, err := r.aim(channel, &keys); !wanted {
		return err
	}
	if keys.Values, err = r.floats(sampler.Output, keys.Property.Lanes()); err != nil {
		return err
	}
	if keys.Property == clip.Weight {
		return r.addWeights(keys, channel.Target.Path, into)
	}
	if err := r.tidy(&keys, keys.Property.Lanes()); err != nil {
		return err
	}
	if keys.Property == clip.Translation && r.options.Scale != 1 {
		keys.Values = slices.Clone(keys.Values)
		for i := range keys.Values {
			keys.Values[i] *= r.options.Scale
		}
	}
	into.Channels = append(into.Channels, keys)
	return nil
}

func (r *animationReader) interpolation(name string) clipbuild.Interpolation {
	switch name {
	case "STEP":
		return clipbuild.Step
	case "CUBICSPLINE":
		return clipbuild.CubicSpline
	case "", "LINEAR":
	default:
		r.warn(codes.UnknownValue, fmt.Sprintf("the unknown interpolation %.40q is read as LINEAR", name), r.place)
	}
	return clipbuild.Linear
}

// paths are in the order of clip.Property.
var paths = []string{"rotation", "translation", "scale", "weights"}

// followPointers makes plain channels of those whose KHR_animation_pointer names
// a property of a node.
func (d *document) followPointers() {
	for _, animation := range d.Animations {
		for i := range animation.Channels {
			target := &animation.Channels[i].Target
			if target.Extensions == nil {
				continue
			}
			rest, ofNode := strings.CutPrefix(target.Extensions.Pointer.Pointer, "/nodes/")
			number, path, _ := strings.Cut(rest, "/")
			if node, err := strconv.Atoi(number); ofNode && err == nil {
				target.Node, target.Path = new(whole(node)), path
			}
		}
	}
}

// singleWeight reads a pointer's path to one morph weight, such as "weights/2".
func singleWeight(path string) (index int, single bool) {
	number, single := strings.CutPrefix(path, paths[clip.Weight]+"/")
	if !single {
		return 0, false
	}
	index, err := strconv.Atoi(number)
	return index, err == nil && index >= 0
}

// aim sets the keys' property and node, or reports that they are dropped.
func (r *animationReader) aim(channel *animationChannel, keys *clipbuild.Channel) (bool, error) {
	// glTF says to ignore a channel with no node, unless an extension aims it.
	if channel.Target.Node == nil && channel.Target.Extensions == nil {
		return false, nil
	}
	property := slices.Index(paths, channel.Target.Path)
	if _, single := singleWeight(channel.Target.Path); single {
		property = int(clip.Weight)
	}
	if property < 0 || channel.Target.Node == nil {
		r.warn(codes.DroppedChannel, "animation of anything but a node's transform or morph weights is dropped", r.place)
		return false, nil
	}
	node, err := element(r.cookedNode, *channel.Target.Node, "node")
	switch {
	case err != nil:
		return false, err
	case r.isDropped(*channel.Target.Node) && (*node == model.None || property == int(clip.Weight)):
		return false, nil
	case *node == model.None:
		r.warn(codes.OutsideScene, "animation of nodes that are in no scene is dropped", r.place)
		return false, nil
	case property != int(clip.Weight) && !r.claim(&r.claims[*node][property]):
		return false, nil
	}
	keys.Property, keys.Target = clip.Property(property), int(*node)
	return true, nil
}

// claim reports whether this is the animation's first channel for something.
func (r *animationReader) claim(last *int) bool {
	if *last == r.number {
		r.warn(codes.DroppedChannel, "where an animation keys one property twice, the second channel is dropped", r.place)
		return false
	}
	*last = r.number
	return true
}

// tidy leaves one key of that many lanes for each time, in order of time.
func (r *animationReader) tidy(keys *clipbuild.Channel, lanes int) error {
	size, count := lanes*keys.Interpolation.ValuesPerKey(), len(keys.Times)
	if len(keys.Values)/size < count {
		return fmt.Errorf("it has %d times, and values for %d", count, len(keys.Values)/size)
	}
	if len(keys.Values) > count*size {
		r.warn(codes.KeyTimes, "animation values that have no time are dropped", r.place)
		keys.Values = keys.Values[:count*size]
	}
	if !r.current.sorted {
		r.warn(codes.KeyTimes, "animation keys that are out of order are sorted by time", r.place)
		sortKeys(keys, size)
	}
	if keys.Times[0] < 0 {
		r.warn(codes.KeyTimes, "animation before time zero is dropped", r.place)
	}
	return nil
}

func sortKeys(keys *clipbuild.Channel, size int) {
	order := make([]int, len(keys.Times))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(keys.Times[a], keys.Times[b]) })
	var times, values []float32
	for _, i := range order {
		times, values = append(times, keys.Times[i]), append(values, keys.Values[i*size:][:size]...)
	}
	keys.Times, keys.Values = times, values
}

// addWeights splits a node's channel into one for each morph weight that its path names.
func (r *animationReader) addWeights(keys clipbuild.Channel, path string, into *clipbuild.Animation) error {
	owned := r.weights[keys.Target]
	keyed := max(len(keys.Values)/(len(keys.Times)*keys.Interpolation.ValuesPerKey()), 1)
	if index, single := singleWeight(path); single {
		skipped := uint32(min(index, int(owned.Count)))
		owned, keyed = model.Range{First: owned.First + skipped, Count: owned.Count - skipped}, 1
	}
	if keyed > int(owned.Count) {
		r.warn(codes.DroppedChannel, "animation of morph targets that the mesh lacks is dropped", r.place)
	}
	if err := r.tidy(&keys, keyed); err != nil {
		return err
	}
	for weight := range min(keyed, int(owned.Count)) {
		if !r.claim(&r.weightClaims[int(owned.First)+weight]) {
			continue
		}
		const channelSize = 80 // bytes, which a file of many short channels could multiply
		if err := r.spend(1, channelSize); err != nil {
			return err
		}
		one := keys
		one.Target, one.Values = int(owned.First)+weight, make([]float32, len(keys.Values)/keyed)
		for i := range one.Values {
			one.Values[i] = keys.Values[i*keyed+weight]
		}
		into.Channels = append(into.Channels, one)
	}
	return nil
}
