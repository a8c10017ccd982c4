package render

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

const (
	bandsPerDraw = 4
	// bandBlur is how far land.wgsl may move the edge of a band, in metres.
	bandBlur      = 0.25
	heightBinding = firstMap + bandsPerDraw
	cornerSize    = 12
)

var cornerLayout = gpu.Layout{Stride: cornerSize, Attributes: [16]gpu.Attribute{{Format: gpu.Short4}, {Format: gpu.Snorm8x4, Offset: 8}}}

// land is a level's terrain on the GPU.
type land struct {
	vertices, indices gpu.Buffer
	// skirt is the wall around the terrain's edge.
	skirt        gpu.Buffer
	skirtCorners uint32
	heights      gpu.Texture
	chunks       []level.Chunk
	refs         []asset.Ref
	bands        []bands
}

// bands are the grounds that one draw of a chunk shows.
type bands struct {
	landUniform
	slots [bandsPerDraw]level.Slot
}

// landUniform is Land in land.wgsl.
type landUniform struct {
	colors                 [bandsPerDraw]vec.Vec4
	tops                   [bandsPerDraw - 1]float32
	height                 float32
	size                   vec.Vec2
	lowest, highest, water float32
	_                      [3]float32
}

func (l land) release(device *gpu.Device) {
	device.ReleaseBuffer(&l.vertices, &l.indices, &l.skirt)
	device.ReleaseTexture(&l.heights)
}

func (r *Renderer) loadLand(entry vfs.Entry, _ *land) (*land, error) {
	cooked, err := load.Level(r.assets, entry.ID())
	if err != nil || cooked.Width == 0 {
		return &land{}, err
	}
	skirt := skirtOf(cooked.Heightfield())
	l := &land{chunks: slices.Clone(cooked.Chunks), refs: slices.Clone(entry.Refs()), bands: bandsOf(&cooked), skirtCorners: uint32(len(skirt))}
	l.indices, err = r.device.NewIndices(blob.Bytes(cooked.Indices))
	err = errors.Join(err, r.device.Fill(&l.vertices, blob.Bytes(cooked.Vertices)), r.device.Fill(&l.skirt, blob.Bytes(skirt)),
		r.device.Paint(&l.heights, gpu.R16, int(cooked.Width+1), int(cooked.Depth+1), blob.Bytes(cooked.Heights)))
	if err != nil {
		l.release(r.device)
	}
	return l, about(entry, err)
}

// bandsOf groups the grounds. Neighbouring groups share one, and meet in its middle.
func bandsOf(l *level.Level) (groups []bands) {
	const far = 1e6
	for first := 0; first == 0 || first < len(l.Grounds)-1; first += bandsPerDraw - 1 {
		b := bands{landUniform: landUniform{height: l.Height, size: vec.Vec2{float32(l.Width), float32(l.Depth)}, lowest: -far, highest: far, water: l.Water}}
		for i := range bandsPerDraw {
			ground := l.Grounds[min(first+i, len(l.Grounds)-1)]
			color := linear(ground.Color)
			b.colors[i], b.slots[i] = vec.Vec4{color[0], color[1], color[2], 1}, ground.Texture
			if i < len(b.tops) {
				b.tops[i] = min(ground.Below, far)
			}
		}
		if first > 0 {
			b.lowest = (l.Grounds[first-1].Below + l.Grounds[first].Below) / 2
			groups[len(groups)-1].highest = b.lowest
		}
		groups = append(groups, b)
	}
	return groups
}

// skirtOf returns triangles from the terrain's edge down to a height of zero.
func skirtOf(h level.Heightfield) (corners []level.Vertex) {
	x, z := int32(0), int32(0)
	for _, side := range []struct{ dx, dz, cells int32 }{{0, 1, h.Depth}, {1, 0, h.Width}, {0, -1, h.Depth}, {-1, 0, h.Width}} {
		corner := func(x, z int32, y uint16) level.Vertex {
			return level.Vertex{X: uint16(x), Y: y, Z: uint16(z), Normal: [4]int8{int8(-side.dz * math.MaxInt8), 0, int8(side.dx * math.MaxInt8)}}
		}
		for range side.cells {
			nextX, nextZ := x+side.dx, z+side.dz
			top, nextTop, nextFoot := corner(x, z, h.Value(x, z)), corner(nextX, nextZ, h.Value(nextX, nextZ)), corner(nextX, nextZ, 0)
			corners = append(corners, top, corner(x, z, 0), nextFoot, top, nextFoot, nextTop)
			x, z = nextX, nextZ
		}
	}
	return corners
}

// drawTerrain returns the land that it drew, or nil.
func (r *Renderer) drawTerrain() *land {
	f := &r.frame
	if f.scene.Terrain.IsZero() {
		return nil
	}
	var l *land
	if last := r.lands[f.scene.Terrain]; last != nil && f.scene.KeepsTerrain {
		l = last.value
	} else {
		l = r.lands.get(r, f.scene.Terrain, r.findID, r.loadLand)
	}
	if l == nil || len(l.bands) == 0 {
		return nil
	}
	depth := func(c level.Chunk) float32 { return f.view.Depth(c.Min.Lerp(c.Max, 0.5)) }
	slices.SortStableFunc(l.chunks, func(a, b level.Chunk) int { return cmp.Compare(depth(a), depth(b)) })
	identity := vec.IdentityMatrix()
	for _, c := range l.chunks {
		centre, radius := sphere(model.Box{Min: c.Min, Max: c.Max}, &identity)
		draw := gpu.Draw{Vertices: &l.vertices, VertexOffset: c.FirstVertex * cornerSize, Indices: &l.indices, IndexOffset: 2 * c.FirstIndex, Count: c.Indices}
		if c.Indices > 0 && f.sees(centre, radius) {
			r.drawGround(l, draw, c.Min[1], c.Max[1])
		}
		if c.Indices > 0 && f.shadow.catches(centre, radius) {
			draw.Uniforms[1] = bytesOf(l.bands[0].landUniform)
			r.add(&f.shadowPass, landShader, f.forPass(&f.shadowPass, gpu.State{Vertex: "terrain", Layout: cornerLayout}), draw)
		}
	}
	r.drawGround(l, gpu.Draw{Vertices: &l.skirt, Count: l.skirtCorners}, 0, l.bands[0].height)
	return l
}

// drawGround repeats a draw for each group of bands that a range of heights reaches.
func (r *Renderer) drawGround(l *land, draw gpu.Draw, low, high float32) {
	for _, b := range l.bands {
		if high+bandBlur < b.lowest || low-bandBlur > b.highest {
			continue
		}
		state := gpu.State{Vertex: "terrain", Fragment: "plain", Layout: cornerLayout}
		if len(l.bands) > 1 {
			state.Blend = gpu.Coverage
		}
		for i, slot := range b.slots {
			draw.Textures[firstMap+i].Texture = cmp.Or(r.slotTexture(l.refs, int32(slot)), &r.white)
			if slot != level.None {
				state.Fragment = "mapped"
			}
		}
		draw.Uniforms[1] = bytesOf(b.landUniform)
		r.add(&r.frame.mainPass, landShader, r.frame.forPass(&r.frame.mainPass, state), draw)
	}
}

func (r *Renderer) drawSkyAndWater(l *land) {
	f := &r.frame
	if f.scene.Mode != scene.Overdraw && f.scene.Picture.Texture.IsZero() {
		r.add(&f.mainPass, landShader, gpu.State{Vertex: "backdrop", Fragment: "air", Faces: gpu.Faces{Both: true}, KeepsDepth: true}, gpu.Draw{Count: 3})
	}
	if l == nil || l.bands[0].water <= 0 {
		return
	}
	draw := gpu.Draw{Count: 3}
	draw.Uniforms[1], draw.Textures[heightBinding] = bytesOf(l.bands[0].landUniform), gpu.Sampled{Texture: &l.heights, Sampler: clamped}
	state := gpu.State{Vertex: "sea", Fragment: "water", Faces: gpu.Faces{Both: true}, Blend: gpu.Over, KeepsDepth: true}
	r.add(&f.mainPass, landShader, f.forPass(&f.mainPass, state), draw)
}
