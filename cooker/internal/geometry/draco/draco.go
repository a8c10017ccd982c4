// Package draco decodes the geometry that KHR_draco_mesh_compression packs. It
// follows the Draco Bitstream Specification, version 2.2, and also reads the
// point clouds of version 2.3.
//
// A stream holds triangles and then attributes. The triangles are a plain list
// or an Edgebreaker string. An attribute is integers, each coded as its
// difference from a prediction, in the order of a walk over the triangles.
//
// Points are numbered as Google's decoder numbers them, because a glTF's morph
// targets lie outside the stream and depend on that order.
package draco

import (
	"errors"
	"fmt"
	"slices"
)

// The limits of one stream.
const (
	MaxTriangles  = 1 << 25
	MaxPoints     = 3 * MaxTriangles
	MaxComponents = 16
	MaxAttributes = 255
	// MaxTreeAxes is for the components of all the attributes in a point cloud's tree.
	MaxTreeAxes = 128
)

// Mesh is a decoded stream.
type Mesh struct {
	// Indices has three points for each triangle. It is nil in a point cloud.
	Indices    []uint32
	Points     int
	Attributes []Attribute
}

// Attribute is a value for each point.
type Attribute struct {
	// ID is what a glTF primitive calls the attribute.
	ID         uint32
	Type       Type
	Components int
	// Normalized says that Type's range stands for 0 to 1, or -1 to 1.
	Normalized bool
	// Values has the components of each point in turn. Integers are not scaled.
	Values []float32
}

// Type is the type of number that the encoder was given.
type Type byte

// The types that glTF can use.
const (
	Int8    Type = 1
	Uint8   Type = 2
	Int16   Type = 3
	Uint16  Type = 4
	Int32   Type = 5
	Uint32  Type = 6
	Float32 Type = 9
)

// Allowance is asked before memory is taken for count elements of a size in
// bytes, and its error ends the decoding. A stream's length cannot bound its
// counts: a run of equal symbols takes no bits at all.
type Allowance func(count, size int) error

// Decode returns the mesh or the point cloud that source holds.
func Decode(source []byte, allow Allowance) (*Mesh, error) {
	d := decoder{reader: reader{data: source}, allow: allow}
	err := d.decode()
	if d.short {
		// Whatever else went wrong came of reading past the end.
		err = errShort
	}
	if err != nil {
		return nil, fmt.Errorf("Draco compression: %w", err) //nolint:staticcheck // Draco is a name.
	}
	return &d.mesh, nil
}

var errShort = errors.New("the compressed data ends too early")

func damaged(cause string) error { return errors.New("the data is damaged: " + cause) }

func unknown(what string, code byte) error {
	return fmt.Errorf("%s %d is not one that Galley reads", what, code)
}

type decoder struct {
	reader
	allow  Allowance
	layout layout
	mesh   Mesh
	// surface is nil unless the triangles are coded by Edgebreaker.
	surface *surface
	// positions is the attribute that normals and UVs are predicted from, once it is read.
	positions *channel
}

// layout is the kind of geometry and how it is coded, as the header gives them.
type layout struct{ kind, coding byte }

var (
	sequentialCloud = layout{0, 0}
	treeCloud       = layout{0, 1}
	sequentialMesh  = layout{1, 0}
	edgebreakerMesh = layout{1, 1}
)

// minorVersions has the versions 2.x that are read of each layout.
var minorVersions = map[layout][]byte{sequentialCloud: {2, 3}, treeCloud: {3}, sequentialMesh: {2}, edgebreakerMesh: {2}}

func (d *decoder) decode() error {
	err := d.readHeader()
	if err != nil {
		return err
	}
	switch d.layout {
	case sequentialMesh:
		err = d.readTriangleList()
	case edgebreakerMesh:
		err = d.readSurface()
	default:
		err = d.setPoints(d.uint32())
	}
	if err != nil {
		return err
	}
	return d.readAttributes()
}

func (d *decoder) readHeader() error {
	const hasMetadata = 1 << 15
	if string(d.take(5)) != "DRACO" {
		return errors.New(`the data does not start with "DRACO"`)
	}
	major := d.byte()
	minor := d.byte()
	d.layout = layout{kind: d.byte(), coding: d.byte()}
	minors, known := minorVersions[d.layout]
	if !known {
		return fmt.Errorf("geometry of kind %d in coding %d is not one that Galley reads", d.layout.kind, d.layout.coding)
	}
	if major != 2 || !slices.Contains(minors, minor) {
		return fmt.Errorf("the bitstream has version %d.%d, and Galley reads 2.%d", major, minor, slices.Max(minors))
	}
	if d.unsigned(2)&hasMetadata != 0 {
		d.skipMetadata()
	}
	return nil
}

// skipMetadata passes a tree of names and values for some attributes, and one
// for the whole. glTF gives them no meaning.
func (d *decoder) skipMetadata() {
	for left := d.count(); left > 0 && !d.short; left-- {
		d.count()
		d.skipMetadataTree()
	}
	d.skipMetadataTree()
}

func (d *decoder) skipMetadataTree() {
	for nodes := 1; !d.short; {
		for entries := d.count(); entries > 0 && !d.short; entries-- {
			d.take(int(d.byte()))
			d.take(d.count())
		}
		nodes += min(d.count(), len(d.data)) - 1
		if nodes == 0 {
			return
		}
		d.take(int(d.byte()))
	}
}

func (d *decoder) setPoints(count uint32) error {
	if count > MaxPoints {
		return fmt.Errorf("%d points are past the limit of %d", count, MaxPoints)
	}
	d.mesh.Points = int(count)
	return nil
}

// allowTriangles checks a number of triangles, of which each takes size bytes.
func (d *decoder) allowTriangles(count, size int) error {
	if count > MaxTriangles {
		return fmt.Errorf("%d triangles are past the limit of %d", count, MaxTriangles)
	}
	return d.allow(count, size)
}
