package levelpatch

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/levelbake"
)

// writer lays out a merged level as the cooker would lay out its source.
type writer struct {
	level.Level
	m *merger

	texts levelbake.Texts
	refs  []asset.Ref
	slots map[asset.Ref]level.Slot

	subjects []subject
	indices  map[subject]level.Index
	// components has the declared ones, under their own keys.
	components map[key]*component
}

func (m *merger) write() ([]byte, []asset.Ref, error) {
	w := &writer{m: m, slots: map[asset.Ref]level.Slot{}, components: map[key]*component{}}
	w.Summary = &level.Summary{}
	w.addTablesAndPlayers()
	if err := w.addTerrain(); err != nil {
		return nil, nil, err
	}
	w.addEntities()
	if len(w.Resources) > level.MaxResources {
		return nil, nil, fmt.Errorf("with its patches the level has deposits of more than %d resources", level.MaxResources)
	}
	if err := w.addComponents(); err != nil {
		return nil, nil, err
	}
	w.addIDs()
	levelbake.Entities(&w.Level)
	w.Text, w.Slots = w.texts.Section, int32(len(w.refs))
	return w.Encode(), w.refs, w.Validate()
}

// slot gives one only to what is still used, so a removed entity's model may go too.
func (w *writer) slot(v value) level.Slot {
	if v.ref.ID.IsZero() {
		return level.None
	}
	slot, known := w.slots[v.ref]
	if !known {
		slot = level.Slot(len(w.refs))
		w.slots[v.ref] = slot
		w.refs = append(w.refs, v.ref)
	}
	return slot
}

func (w *writer) addTablesAndPlayers() {
	tables := w.m.drafts[theTables].properties
	for _, k := range sortedKeys(tables) {
		w.Tables = append(w.Tables, level.Table{Name: w.texts.Place(k.component), Slot: w.slot(tables[k])})
	}
	for _, player := range w.m.settings(playerSort) {
		p := player.properties
		start := p[startKey].floats
		w.Players = append(w.Players, level.Player{Name: w.texts.Place(p[nameKey].text), Color: p[colorKey].color(), Start: vec.Vec2(start[:2])})
	}
}

func (p properties) below() float32 {
	if below, has := p[belowKey]; has {
		return below.floats[0]
	}
	return level.Topless
}

// grounds returns them lowest first. Of two with one top only one could show, so
// the later patch's removes the other.
func (m *merger) grounds() (kept []setting) {
	grounds := m.settings(groundSort)
	patchOf := func(ground setting) int { return m.drafts[ground.subject].patch }
	slices.SortFunc(grounds, func(a, b setting) int {
		return cmp.Or(cmp.Compare(a.below(), b.below()), cmp.Compare(patchOf(b), patchOf(a)), cmp.Compare(a.name, b.name))
	})
	for _, ground := range grounds {
		if last := len(kept) - 1; last >= 0 && kept[last].below() == ground.below() {
			m.tell(edit{patch: patchOf(kept[last]), action: remove, subject: ground.subject})
		} else {
			kept = append(kept, ground)
		}
	}
	return kept
}

func (w *writer) addGrounds() {
	grounds := w.m.grounds()
	for i, ground := range grounds {
		p := ground.properties
		g := level.Ground{Name: w.texts.Place(ground.name), Below: p.below(), Color: p[colorKey].color(), Texture: w.slot(p[textureKey])}
		if i == len(grounds)-1 {
			g.Below = level.Topless
		}
		if p[walkKey].whole != 0 {
			g.Walkable = 1
		}
		w.Grounds = append(w.Grounds, g)
	}
}

func (w *writer) addTerrain() error {
	base := w.m.base
	if base.Width == 0 {
		return nil
	}
	w.addGrounds()
	if len(w.Grounds) == 0 {
		return errors.New("the level's patches remove all of its grounds")
	}
	terrain := w.m.drafts[theTerrain].properties
	w.Width, w.Depth = base.Width, base.Depth
	w.Height = terrain[heightKey].floats[0]
	w.Water = terrain[waterKey].floats[0]
	w.MaxSlope = terrain[maxSlopeKey].floats[0]
	w.Heights = w.m.heights
	if w.Heights == nil {
		w.Heights = base.Heights
	}
	sameBands := slices.EqualFunc(w.Grounds, base.Grounds, func(a, b level.Ground) bool { return a.Below == b.Below })
	if w.m.heights != nil || !sameBands || w.Height != base.Height || w.Water != base.Water || w.MaxSlope != base.MaxSlope {
		levelbake.Terrain(&w.Level)
		return nil
	}
	w.Cells = slices.Clone(base.Cells)
	w.Chunks, w.Vertices, w.Indices = base.Chunks, base.Vertices, base.Indices
	return nil
}

func (w *writer) addEntities() {
	w.subjects = w.m.entities()
	untouched := properties{}
	for i, s := range w.subjects {
		if d := w.m.drafts[s]; d != nil {
			w.addEntity(uint32(i), d.properties)
		} else {
			w.addEntity(uint32(i), w.m.base.entity(w.m.places[s], untouched))
		}
	}
}

func (w *writer) addEntity(index uint32, p properties) {
	w.Names = append(w.Names, w.texts.Place(p[nameKey].text))
	w.Models = append(w.Models, w.slot(p[modelKey]))
	w.Transforms = append(w.Transforms, p.transform(w.Heightfield()))
	w.Owners = append(w.Owners, uint8(p[ownerKey].whole))
	if class, name := p[typeKey].piece(); class != level.NoClass {
		w.addPiece(level.Piece{Entity: index, Class: class, Type: w.texts.Place(name), Amount: p[amountKey].whole})
	}
	if size, has := p[obstacleKey]; has {
		w.Obstacles = append(w.Obstacles, level.Obstacle{Entity: index, Size: size.whole})
	}
	if _, has := p[lightKey]; has {
		w.Lights = append(w.Lights, level.Light{Entity: index, Lamp: level.Lamp{
			Type: level.LightType(p[lightTypeKey].whole), Color: p[lightColorKey].color(),
			Intensity: p[intensityKey].floats[0], Range: p[rangeKey].floats[0], Angle: p[angleKey].floats[0],
		}})
	}
	w.gatherComponents(index, p)
}

// addPiece drops what one mod gave a piece whose class another has changed.
func (w *writer) addPiece(piece level.Piece) {
	if piece.Class == level.Deposit {
		w.Owners[piece.Entity] = 0
		if len(w.Resources) <= level.MaxResources && !slices.Contains(w.Resources, piece.Type) {
			w.Resources = append(w.Resources, piece.Type)
		}
	} else {
		piece.Amount = 0
	}
	w.Pieces = append(w.Pieces, piece)
}

func (p properties) transform(terrain level.Heightfield) vec.Transform {
	t := vec.Identity()
	at := p[positionKey]
	t.Translation = vec.Vec3(at.floats[:3])
	if at.of == level.Vec2Field {
		t.Translation = vec.Vec3{at.floats[0], terrain.At(at.floats[0], at.floats[1]), at.floats[1]}
	}
	if rotation, has := p[rotationKey]; has {
		t.Rotation = vec.Quat(rotation.floats)
	}
	if scale, has := p[scaleKey]; has {
		t.Scale = vec.Vec3(scale.floats[:3])
	}
	return t
}

// addIDs lets each entity keep its id, unless the base or an entity before it
// has that. It then gets one that only its mod and its own id decide.
func (w *writer) addIDs() {
	taken := make(map[level.EntityID]bool, len(w.subjects))
	for _, id := range w.m.base.IDs {
		taken[id] = true
	}
	for i, s := range w.subjects {
		id := s.id
		if place, inBase := w.m.places[s]; inBase {
			id = w.m.base.IDs[place]
		} else {
			for attempt := 0; taken[id]; attempt++ {
				id = spareID(s, attempt)
			}
			taken[id] = true
		}
		w.IDs = append(w.IDs, id)
		if s.name != "" {
			w.Origins = append(w.Origins, level.Origin{ID: s.id, Mod: w.texts.Place(s.name), Entity: uint32(i)})
		}
	}
}

// spareID returns an id far above any that people write, and far below the largest.
func spareID(s subject, attempt int) level.EntityID {
	const first = 1 << 40
	hash := asset.Sum(fmt.Appendf(nil, "%s %d %d", s.name, s.id, attempt))
	return level.EntityID(first + binary.LittleEndian.Uint64(hash[:])%first)
}
