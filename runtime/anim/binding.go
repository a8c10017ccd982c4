package anim

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/formats/clip"
)

// binding is what a rig keeps of a clip. It holds none of the clip's bytes, so
// the clip may be unloaded, and loaded again elsewhere.
type binding struct {
	digest uint64
	// still is the rig at rest, with the clip's constant tracks applied.
	still clip.Pose
	// tracks are the others, with the rig's numbers.
	tracks []clip.Track
	err    error
}

// bindings has a rig's binding for the digest of each clip that it has met.
type bindings struct {
	all sync.Map
	// recent answers most look-ups, since the map would add a third to the cost of a pose.
	recent [256]atomic.Pointer[binding]
}

// bind returns the pose that a clip starts from, and the tracks to apply to it.
// It binds a clip with names the first time. One without has the rig's numbers.
func (r *Rig) bind(c *clip.Clip) (still *clip.Pose, tracks []clip.Track, err error) {
	if !c.Named() {
		return &r.rest, c.Tracks, r.outline.Check(c.Skeleton)
	}
	recent := &r.bindings.recent[c.Digest%uint64(len(r.bindings.recent))]
	b := recent.Load()
	if b == nil || b.digest != c.Digest {
		known, found := r.bindings.all.Load(c.Digest)
		if !found {
			known, _ = r.bindings.all.LoadOrStore(c.Digest, r.newBinding(c))
		}
		b = known.(*binding)
		recent.Store(b)
	}
	return &b.still, b.tracks, b.err
}

func (r *Rig) newBinding(c *clip.Clip) *binding {
	bound, err := r.outline.Bind(c)
	if err != nil {
		return &binding{digest: c.Digest, still: r.rest, err: err}
	}
	b := &binding{digest: c.Digest, still: r.NewPose(), tracks: slices.Clone(bound.Tracks[:bound.Moving])}
	for _, track := range bound.Tracks[bound.Moving:] {
		if track.Width == clip.Folded {
			b.still.Set(track.Property, int(track.Target), &track.Origin)
		} else {
			b.tracks = append(b.tracks, track)
		}
	}
	return b
}
