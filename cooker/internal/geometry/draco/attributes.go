package draco

import (
	"fmt"
)

// The coders of an attribute.
const (
	plainCoder = iota
	integerCoder
	quantizedCoder
	normalCoder
)

// channel is an attribute while it is decoded.
type channel struct {
	Attribute
	isPosition bool
	coder      byte
	// walk is nil if the entries are the points, in order.
	walk *walk
	// numbers has width numbers for each entry, from entry 0. They are a float's
	// bits if the coder is the plain one.
	numbers []int32
	width   int
}

// group is attributes that are coded in one order.
type group struct {
	table    *table
	walkKind byte
	channels []*channel
}

func (d *decoder) readAttributes() error {
	groups, err := d.readGroups()
	if err != nil {
		return err
	}
	readGroup := d.readGroup
	if d.layout == treeCloud {
		readGroup = d.readTreeGroup
	}
	for _, g := range groups {
		if err := readGroup(g); err != nil {
			return err
		}
		for _, c := range g.channels {
			d.mesh.Attributes = append(d.mesh.Attributes, c.Attribute)
		}
	}
	return nil
}

func (d *decoder) readGroups() ([]group, error) {
	groups := make([]group, d.byte())
	if d.surface != nil {
		for i := range groups {
			if err := d.readGroupOrder(&groups[i]); err != nil {
				return nil, err
			}
		}
	}
	room := MaxAttributes
	for i := range groups {
		count := d.count()
		if count > room {
			return nil, fmt.Errorf("it has more attributes than the limit of %d", MaxAttributes)
		}
		if count == 0 {
			return nil, damaged("a group of attributes is empty")
		}
		room -= count
		for range count {
			c, err := d.readChannel()
			if err != nil {
				return nil, err
			}
			groups[i].channels = append(groups[i].channels, c)
		}
		if d.layout == treeCloud {
			continue
		}
		for _, c := range groups[i].channels {
			c.coder = d.byte()
		}
	}
	return groups, nil
}

func (d *decoder) readGroupOrder(g *group) error {
	seams := int(d.byte())
	hasSeams := d.byte() != 0
	g.walkKind = d.byte()
	switch {
	case g.walkKind >= walkKinds:
		return unknown("order of vertices", g.walkKind)
	case !hasSeams:
		g.table = &d.surface.table
	case seams < len(d.surface.cut):
		g.table = d.surface.cut[seams]
	default:
		return damaged("an attribute names seams that do not exist")
	}
	return nil
}

func (d *decoder) readChannel() (*channel, error) {
	const position = 0
	var c channel
	c.isPosition = d.byte() == position
	c.Type = Type(d.byte())
	c.Components = int(d.byte())
	c.Normalized = d.byte() != 0
	c.ID = uint32(d.varint())
	switch {
	case c.Type.size() == 0:
		return nil, unknown("type of number", byte(c.Type))
	case c.Components == 0 || c.Components > MaxComponents:
		return nil, fmt.Errorf("an attribute has %d components, and may have 1 to %d", c.Components, MaxComponents)
	}
	// Its numbers and its values take four bytes a component each.
	return &c, d.allow(d.mesh.Points, 8*c.Components)
}

// size is in bytes, and zero for a type that glTF cannot use.
func (t Type) size() int {
	if t > Float32 {
		return 0
	}
	return [...]int{Int8: 1, Uint8: 1, Int16: 2, Uint16: 2, Int32: 4, Uint32: 4, Float32: 4}[t]
}

// readGroup reads the numbers of every attribute, and then how each is scaled.
func (d *decoder) readGroup(g group) error {
	var order *walk
	entries := d.mesh.Points
	if g.table != nil {
		order = g.table.walkOf(g.walkKind)
		entries = len(order.corners) - 1
	}
	for _, c := range g.channels {
		c.walk = order
		if err := d.readNumbers(c, entries); err != nil {
			return fmt.Errorf("attribute %d: %w", c.ID, err)
		}
		if c.isPosition && d.positions == nil {
			d.positions = c
		}
	}
	var pointEntries []int32
	if order != nil {
		pointEntries = order.entriesOfPoints(d.surface.pointCorners)
	} else {
		pointEntries = entriesInOrder(entries)
	}
	for _, c := range g.channels {
		if err := d.readValues(c, pointEntries); err != nil {
			return fmt.Errorf("attribute %d: %w", c.ID, err)
		}
	}
	return nil
}

func entriesInOrder(points int) []int32 {
	entries := make([]int32, points)
	for point := range entries {
		entries[point] = int32(point + 1)
	}
	return entries
}

func (d *decoder) readNumbers(c *channel, entries int) error {
	c.width = c.Components
	switch {
	case c.coder > normalCoder:
		return unknown("attribute coder", c.coder)
	case c.coder != plainCoder && (c.coder == integerCoder) == (c.Type == Float32), c.coder == normalCoder && c.Components != 3:
		return damaged("its coder does not suit its type")
	case c.coder == normalCoder:
		c.width = 2
	}
	c.numbers = make([]int32, (entries+1)*c.width)
	if c.coder == plainCoder {
		d.readPlain(c.numbers[c.width:], c.Type.size())
		return nil
	}
	return d.readPredicted(c)
}

// readPlain reads numbers of a size in bytes.
func (r *reader) readPlain(numbers []int32, size int) {
	for i := 0; i < len(numbers) && !r.short; i++ {
		numbers[i] = int32(r.unsigned(size))
	}
}
