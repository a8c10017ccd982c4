package levelpatch

import (
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

// reader gives the properties of a level's subjects.
type reader struct {
	Linked
	terrain level.Heightfield
	// entities has the subject of each, and rows its places in the level's lists.
	entities []subject
	rows     []rows
}

type rows struct {
	piece      *level.Piece
	obstacle   *level.Obstacle
	light      *level.Light
	components []componentRow
}

type componentRow struct {
	*level.Component
	row int
}

func newReader(l Linked) *reader {
	r := &reader{Linked: l, terrain: l.Heightfield(), entities: make([]subject, len(l.IDs)), rows: make([]rows, len(l.IDs))}
	for i, id := range l.IDs {
		r.entities[i] = subject{sort: entitySort, id: id}
	}
	for _, origin := range l.Origins {
		r.entities[origin.Entity] = subject{entitySort, l.String(origin.Mod), origin.ID}
	}
	for i, piece := range l.Pieces {
		r.rows[piece.Entity].piece = &l.Pieces[i]
	}
	for i, obstacle := range l.Obstacles {
		r.rows[obstacle.Entity].obstacle = &l.Obstacles[i]
	}
	for i, light := range l.Lights {
		r.rows[light.Entity].light = &l.Lights[i]
	}
	for i, component := range l.Components {
		for row, entity := range l.Entities(component) {
			r.rows[entity].components = append(r.rows[entity].components, componentRow{&l.Components[i], row})
		}
	}
	return r
}

func (r *reader) asset(slot level.Slot) value {
	v := value{shape: shape{of: level.AssetField}, slot: slot}
	if slot != level.None {
		v.ref = r.Refs[slot]
	}
	return v
}

// setting is a subject that is not an entity.
type setting struct {
	subject
	properties
}

// settings returns all subjects but the entities, in the level's order.
func (r *reader) settings() []setting {
	tables := properties{}
	for _, table := range r.Tables {
		tables[key{component: r.String(table.Name), declared: true}] = r.asset(table.Slot)
	}
	list := []setting{{theTables, tables}}
	for i, player := range r.Players {
		p := properties{nameKey: text(r.String(player.Name)), colorKey: color(player.Color), startKey: floats(player.Start[:]...)}
		list = append(list, setting{subject{sort: playerSort, id: level.EntityID(i + 1)}, p})
	}
	if r.Width == 0 {
		return list
	}
	list = append(list, setting{theTerrain, properties{heightKey: floats(r.Height), waterKey: floats(r.Water), maxSlopeKey: floats(r.MaxSlope)}})
	for _, ground := range r.Grounds {
		p := properties{colorKey: color(ground.Color), walkKey: flag(ground.Walkable != 0)}
		p.setIf(ground.Below != level.Topless, belowKey, floats(ground.Below))
		p.setIf(ground.Texture != level.None, textureKey, r.asset(ground.Texture))
		list = append(list, setting{subject{sort: groundSort, name: r.String(ground.Name)}, p})
	}
	return list
}

func (p properties) setIf(differs bool, k key, v value) {
	if differs {
		p[k] = v
	}
}

// entity fills p with an entity's properties, and returns it.
func (r *reader) entity(i int, p properties) properties {
	clear(p)
	t, own := r.Transforms[i], r.rows[i]
	at := t.Translation
	p[positionKey] = floats(at[:]...)
	// A level does not keep how a position was written. One that lies exactly on
	// the ground follows it, as it does in an export.
	p.setIf(r.Width > 0 && at[1] == r.terrain.At(at[0], at[2]), positionKey, floats(at[0], at[2]))
	p.setIf(t.Rotation != vec.Identity().Rotation, rotationKey, floats(t.Rotation[:]...))
	p.setIf(t.Scale != vec.Identity().Scale, scaleKey, floats(t.Scale[:]...))
	p.setIf(r.Names[i].Size > 0, nameKey, text(r.String(r.Names[i])))
	p.setIf(r.Models[i] != level.None, modelKey, r.asset(r.Models[i]))
	p.setIf(r.Owners[i] != 0, ownerKey, whole(int32(r.Owners[i])))
	if own.piece != nil {
		p[typeKey] = text(own.piece.Class.String() + " " + r.String(own.piece.Type))
		p.setIf(own.piece.Amount != 0, amountKey, whole(own.piece.Amount))
	}
	if own.obstacle != nil {
		p[obstacleKey] = whole(own.obstacle.Size)
	}
	if own.light != nil {
		p[lightKey] = present
		p[lightTypeKey] = whole(int32(own.light.Type))
		p[lightColorKey] = color(own.light.Color)
		p[intensityKey] = floats(own.light.Intensity)
		p[rangeKey] = floats(own.light.Range)
		p[angleKey] = floats(own.light.Angle)
	}
	for _, c := range own.components {
		name := r.String(c.Name)
		p[key{component: name, declared: true}] = present
		for _, field := range r.FieldsOf(*c.Component) {
			p[key{name, r.String(field.Name), true}] = r.field(field, c.row)
		}
	}
	return p
}

func (r *reader) field(field level.Field, row int) value {
	words := r.Words[int(field.Values)+row*field.Type.Words():]
	v := decode(shape{field.Type, field.Kind}, words)
	switch index := int32(words[0]); {
	case field.Type == level.TextField:
		v.text = r.String(blob.Text{Offset: words[0], Size: words[1]})
	case field.Type == level.EntityField && index != level.None:
		v.entity = r.entities[index]
	case field.Type == level.AssetField:
		v = r.asset(level.Slot(index))
		v.kind = field.Kind
	}
	return v
}

// fields returns the type of each field of the level's declared components.
func (r *reader) fields() map[key]shape {
	fields := map[key]shape{}
	for _, c := range r.Components {
		for _, field := range r.FieldsOf(c) {
			fields[key{r.String(c.Name), r.String(field.Name), true}] = shape{field.Type, field.Kind}
		}
	}
	return fields
}
