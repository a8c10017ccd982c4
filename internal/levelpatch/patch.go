package levelpatch

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
)

// kind is in the header of a patch. Its index lists it as a level.
var kind, _ = asset.ParseKind("levelmod")

var layout = blob.Layout{Kind: kind, Version: 1, Sections: sectionCount}

const (
	sectionSummary = iota
	sectionText
	sectionSubjects
	sectionKeys
	sectionChanges
	sectionRuns
	sectionHeights
	sectionCount
)

// Patch is a view of a patch's bytes.
type Patch struct {
	*summary
	text     blob.Texts
	subjects []subjectRecord
	keys     []keyRecord
	changes  []change
	// runs say which corners of the terrain the heights are for.
	runs    []run
	heights []uint16
}

type summary struct {
	// Width and Depth are those of the terrain that the patch was made for.
	Width, Depth int32
	Slots        int32
}

type subjectRecord struct {
	ID   level.EntityID
	Name blob.Text
	Sort sort
	_    uint32
}

// keyRecord is a key, and the type of the values that are set under it.
type keyRecord struct {
	Kind             asset.Kind
	Component, Field blob.Text
	Declared         uint32
	Type             level.FieldType
}

type action uint32

const (
	add    action = iota // makes the subject, if it is not there
	remove               // drops the subject
	set                  // gives a property a value
	unset                // drops a property, with any fields
)

type change struct {
	Action action
	// Subject and Key count in their sections. Only set and unset have a Key.
	Subject, Key uint32
	// Words are as in a level's component, but an entity counts in the subjects.
	Words [4]uint32
}

type run struct{ First, Count uint32 }

// Open views a blob. It checks only the header and the sections' bounds.
func Open(data []byte) (Patch, error) {
	view, err := layout.Open(data)
	if err != nil {
		return Patch{}, err
	}
	p := Patch{
		summary:  blob.Record[summary](&view, sectionSummary),
		text:     blob.Section[byte](&view, sectionText),
		subjects: blob.Section[subjectRecord](&view, sectionSubjects),
		keys:     blob.Section[keyRecord](&view, sectionKeys),
		changes:  blob.Section[change](&view, sectionChanges),
		runs:     blob.Section[run](&view, sectionRuns),
		heights:  blob.Section[uint16](&view, sectionHeights),
	}
	return p, view.Err()
}

// Encode returns the blob.
func (p *Patch) Encode() []byte {
	return layout.Encode(
		blob.Bytes([]summary{*p.summary}), p.text, blob.Bytes(p.subjects), blob.Bytes(p.keys),
		blob.Bytes(p.changes), blob.Bytes(p.runs), blob.Bytes(p.heights),
	)
}

func (p *Patch) subject(i uint32) subject {
	record := p.subjects[i]
	return subject{record.Sort, record.Name.In(p.text), record.ID}
}

func (p *Patch) key(c change) key {
	record := p.keys[c.Key]
	return key{record.Component.In(p.text), record.Field.In(p.text), record.Declared != 0}
}

// value returns what a change sets, with a slot for any reference.
func (p *Patch) value(c change) value {
	v := decode(shape{p.keys[c.Key].Type, p.keys[c.Key].Kind}, c.Words[:])
	switch v.of {
	case level.TextField:
		v.text = c.text().In(p.text)
	case level.EntityField:
		v.entity = p.subject(c.Words[0])
	case level.AssetField:
		v.slot = level.Slot(c.Words[0])
	}
	return v
}

func (c change) text() blob.Text { return blob.Text{Offset: c.Words[0], Size: c.Words[1]} }

// Entities returns, sorted, the ids of those that the patch adds, and of the base's
// that it changes or removes.
func (p *Patch) Entities() (added, changed []level.EntityID) {
	for _, c := range p.changes {
		switch s := p.subjects[c.Subject]; s.Sort {
		case ownSort:
			added = append(added, s.ID)
		case entitySort:
			changed = append(changed, s.ID)
		}
	}
	slices.Sort(added)
	slices.Sort(changed)
	return slices.Compact(added), slices.Compact(changed)
}
