package draco

import (
	"github.com/galley/galley/formats/blob"
)

// readTriangleList reads the triangles of the sequential coding, which keeps
// the order of points and triangles that the encoder was given.
func (d *decoder) readTriangleList() error {
	const (
		steps = 0
		plain = 1
	)
	triangles := d.count()
	if err := d.setPoints(uint32(d.count())); err != nil {
		return err
	}
	if err := d.allowTriangles(triangles, 12); err != nil {
		return err
	}
	var err error
	switch coding := d.byte(); coding {
	case steps:
		err = d.readIndexSteps(3 * triangles)
	case plain:
		err = d.readPlainIndices(3 * triangles)
	default:
		err = unknown("index coding", coding)
	}
	if err != nil {
		return err
	}
	for _, index := range d.mesh.Indices {
		if index >= uint32(d.mesh.Points) {
			return damaged("a triangle names a point that does not exist")
		}
	}
	return nil
}

// readIndexSteps reads each index as a distance from the last, with its sign in the lowest bit.
func (d *decoder) readIndexSteps(count int) error {
	d.mesh.Indices = make([]uint32, count)
	if err := d.readSymbols(blob.Cast[int32](blob.Bytes(d.mesh.Indices)), 1); err != nil {
		return err
	}
	var index uint32
	for i, step := range d.mesh.Indices {
		index += step >> 1 * (1 - 2*(step&1))
		d.mesh.Indices[i] = index
	}
	return nil
}

func (d *decoder) readPlainIndices(count int) error {
	if count > len(d.data)-d.at {
		return errShort
	}
	d.mesh.Indices = make([]uint32, count)
	for i := range d.mesh.Indices {
		switch points := d.mesh.Points; {
		case points < 1<<8:
			d.mesh.Indices[i] = d.unsigned(1)
		case points < 1<<16:
			d.mesh.Indices[i] = d.unsigned(2)
		case points < 1<<21:
			d.mesh.Indices[i] = uint32(d.count())
		default:
			d.mesh.Indices[i] = d.unsigned(4)
		}
	}
	return nil
}
