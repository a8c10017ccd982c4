// Package scene reads an FBX file's records as what they stand for: objects that
// have properties, and are connected to each other.
package scene

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/cooker/problem"
)

const maxObjects = 1 << 21

// Scene is a file's objects.
type Scene struct {
	*record.File
	// Objects are in the file's order.
	Objects []Object
	// Settings has the properties of the whole file.
	Settings Object
	// These say which program wrote the file, if one of them did.
	Blender, Max, Maya bool
}

// Object is a node, a mesh, a material, a curve or the like.
type Object struct {
	record.Record
	// Sources are the objects that are connected to this one, in the file's order.
	Sources []Link

	text       bool
	properties record.Record
	template   *template
}

// Link is a connection from an object.
type Link struct {
	*Object
	// To is the name of the property that it is connected to, if any.
	To []byte
}

// Open reads a file.
func Open(data []byte) (*Scene, error) {
	file, err := record.Open(data)
	if err != nil {
		return nil, err
	}
	root := file.Root()
	objects := root.Child("Objects")
	if !objects.Exists() || !root.Child("Connections").Exists() {
		return nil, problem.Problem{Message: "the file is cut short, or is not FBX: it lacks Objects or Connections", Fix: "export it again"}
	}
	count := 0
	for range objects.Children() {
		count++
	}
	if count > maxObjects {
		return nil, fmt.Errorf("the file has %d objects, and the limit is %d", count, maxObjects)
	}
	s := &Scene{File: file, Objects: make([]Object, 0, count)}
	s.Settings.properties = root.Child("GlobalSettings").Child(propertyList)
	s.readMaker(root.Child("FBXHeaderExtension"))
	s.connect(s.readObjects(objects, readTemplates(root.Child("Definitions"))))
	return s, nil
}

func (s *Scene) readMaker(header record.Record) {
	about := Object{properties: header.Child("SceneInfo").Child(propertyList)}
	s.Blender = bytes.HasPrefix(header.Child("Creator").Values().Bytes(), []byte("Blender"))
	s.Max = about.Text("Original|ApplicationName") == "3ds Max"
	s.Maya = strings.HasPrefix(about.Text("Original|ApplicationName"), "Maya")
}

func (s *Scene) readObjects(list record.Record, templates map[string]*template) map[int64]*Object {
	byID := make(map[int64]*Object, cap(s.Objects))
	for r := range list.Children() {
		o := Object{Record: r, text: s.Text}
		// Most objects are curves, which have no properties.
		if !r.Is("AnimationCurve") {
			o.properties, o.template = r.Child(propertyList), templates[string(r.Name())]
		}
		s.Objects = append(s.Objects, o)
		if id := r.Values().Int(); id != 0 {
			byID[id] = &s.Objects[len(s.Objects)-1]
		}
	}
	return byID
}

// connect reads each record "kind, source, destination, property". The letters of
// its kind say whether each end is an object or a property.
func (s *Scene) connect(byID map[int64]*Object) {
	for c := range s.Root().Child("Connections").Children() {
		kind := c.Values().Bytes()
		if string(kind) != "OO" && string(kind) != "OP" {
			continue
		}
		ends := c.Values().Skip(1)
		source, destination := byID[ends.Int()], byID[ends.Skip(1).Int()]
		if source != nil && destination != nil {
			destination.Sources = append(destination.Sources, Link{source, ends.Skip(2).Bytes()})
		}
	}
}

// All yields the objects of a class, such as "Model".
func (s *Scene) All(class string) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for i := range s.Objects {
			if s.Objects[i].Is(class) && !yield(&s.Objects[i]) {
				return
			}
		}
	}
}

// Label returns the name that the artist gave the object. The file joins that to
// a class, as "Model::Door" in text and the other way round in binary.
func (o *Object) Label() string {
	joined := o.Values().Skip(1).Text()
	if !o.text {
		label, _, _ := strings.Cut(joined, "\x00\x01")
		return label
	}
	if _, label, found := strings.Cut(joined, "::"); found {
		return label
	}
	return joined
}

// Kind returns what sort of its class the object is, such as "Mesh" or "Skin".
func (o *Object) Kind() string { return o.Values().Skip(2).Text() }

// Linked yields the sources of a class that are connected to the object itself,
// and not to a property. If kind is not empty, they are of that kind.
func (o *Object) Linked(class, kind string) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		for _, link := range o.Sources {
			if len(link.To) == 0 && link.Is(class) && (kind == "" || link.Kind() == kind) && !yield(link.Object) {
				return
			}
		}
	}
}

// First returns the first that Linked yields, or nil.
func (o *Object) First(class, kind string) *Object {
	for source := range o.Linked(class, kind) {
		return source
	}
	return nil
}
