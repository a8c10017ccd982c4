package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/geometry/clipbuild"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/anim"
)

// The peer is `ozz-pose FILE`. FILE holds, as 32-bit little-endian numbers: the
// counts of nodes, frames and times; each node's parent; each frame's time; a
// translation, rotation and scale for each node of each frame; and the times.
// The peer builds an ozz animation from the frames, with keys reduced to 0.25 mm
// at 3 cm. It runs a SamplingJob at each of the times, twice over, and prints
// the nanoseconds that the second pass took.
func init() {
	register(benchmark{name: "pose", about: "sample one pose, beside ozz-animation", run: benchPose})
}

const poseSamples = 20_000

// posedClip is a clip with its model.
type posedClip struct {
	name  string
	model model.Model
	clip  clip.Clip
}

func benchPose(h *harness) error {
	clips, err := knightClips(h, "Idle", "Running_A", "Lie_Down")
	if err != nil {
		return err
	}
	busy, err := busyClip()
	if err != nil {
		return err
	}
	peer, _ := h.peer("ozz-pose")
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range append(clips, busy) {
		forward, scattered := make([]float32, poseSamples), make([]float32, poseSamples)
		for i := range forward {
			forward[i], scattered[i] = anim.Loop(&c.clip, float64(i)/59.7), random.Float32()*c.clip.Duration
		}
		if err := c.race(h, peer, "forward", forward); err != nil {
			return err
		}
		if err := c.race(h, peer, "random", scattered); err != nil {
			return err
		}
	}
	return nil
}

func (c *posedClip) race(h *harness, peer, order string, times []float32) error {
	rig := anim.NewRig(&c.model)
	if err := rig.Check(&c.clip); err != nil {
		return err
	}
	pose := rig.NewPose()
	sides := []side{inProcess(func() {
		for _, seconds := range times {
			_ = rig.Sample(pose, &c.clip, seconds) // the fit is checked above
		}
	})}
	if peer != "" {
		file := filepath.Join(h.scratch, "pose.bin")
		if err := os.WriteFile(file, c.peerInput(rig, times), 0o666); err != nil {
			return err
		}
		sides = append(sides, timedByItself(peer, file))
	}
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	costs = append(costs, timing{})
	printRatio(fmt.Sprintf("%s, %d nodes, %s", c.name, len(pose.Nodes), order), costs[0].wall/poseSamples, "ozz", costs[1].wall/poseSamples)
	return nil
}

func (c *posedClip) peerInput(rig *anim.Rig, times []float32) []byte {
	var frameTimes []float32
	var frames []vec.Transform
	for frame := range int(c.clip.Frames) {
		pose := rig.NewPose()
		_ = rig.Sample(pose, &c.clip, c.clip.FrameTime(frame)) // race checked the fit
		frameTimes, frames = append(frameTimes, c.clip.FrameTime(frame)), append(frames, pose.Nodes...)
	}
	counts := []uint32{uint32(len(c.model.Rest)), c.clip.Frames, uint32(len(times))}
	return slices.Concat(blob.Bytes(counts), blob.Bytes(c.model.Parents), blob.Bytes(frameTimes), blob.Bytes(frames), blob.Bytes(times))
}

func knightClips(h *harness, names ...string) ([]posedClip, error) {
	folder, err := h.corpus(charactersFolder)
	if err != nil {
		return nil, err
	}
	source, err := importertest.Source(gltf.Importer{}, os.DirFS(folder), "Knight.glb")
	if err != nil {
		return nil, err
	}
	_, cooked, err := importertest.Cook(context.Background(), gltf.Importer{}, source)
	if err != nil {
		return nil, err
	}
	knight, err := model.Open(cooked.Data)
	if err != nil {
		return nil, err
	}
	var clips []posedClip
	for _, part := range cooked.Parts {
		if name := strings.TrimPrefix(part.Name, "clip/"); slices.Contains(names, name) {
			opened, err := clip.Open(part.Data)
			if err != nil {
				return nil, err
			}
			clips = append(clips, posedClip{"Knight " + name, knight, opened})
		}
	}
	return clips, nil
}

// busyClip is twenty seconds in which every node turns and travels, so that
// nothing can be folded.
func busyClip() (posedClip, error) {
	const nodes, keys, keyRate = 150, 601, 30
	rig := modelbuild.Rig{Rest: slices.Repeat([]vec.Transform{vec.Identity()}, nodes)}
	animation := clipbuild.Animation{Name: "generated", Duration: float32(keys-1) / keyRate}
	for node := range nodes {
		rig.Parents = append(rig.Parents, int32(node+1)/2-1)
		turn, travel := clipbuild.Channel{Property: clip.Rotation, Target: node}, clipbuild.Channel{Property: clip.Translation, Target: node}
		for key := range keys {
			sin, cos := vec.SinCos(float32(key*(3+node%7)) / 60)
			rotation := vec.Exp(vec.Vec3{sin / 2, cos / 3, 0.2})
			turn.Times, turn.Values = append(turn.Times, float32(key)/keyRate), append(turn.Values, rotation[:]...)
			travel.Times, travel.Values = turn.Times, append(travel.Values, cos/50, 0.1, sin/50)
		}
		animation.Channels = append(animation.Channels, turn, travel)
	}
	results, err := clipbuild.Build(context.Background(), nil, &rig, []clipbuild.Animation{animation}, modelbuild.NewOptions(nil, nil).MaxError)
	if err != nil {
		return posedClip{}, err
	}
	opened, err := clip.Open(results[0].Data)
	return posedClip{"generated, all moving", model.Model{Parents: rig.Parents, Rest: rig.Rest}, opened}, err
}
