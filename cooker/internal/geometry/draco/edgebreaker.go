package draco

import "slices"

// Edgebreaker (Rossignac, 1999) spells a surface with a letter for each
// triangle. Draco's letters are decoded from last to first, as in Isenburg and
// Snoeyink, "Spirale Reversi", 2001. Each adds a triangle at the gate, which is
// an edge on the border of a patch, and makes an edge of that triangle the gate.
type letter int32

const (
	letterC letter = iota // closes the fan of the gate's right end
	letterS               // joins the last two patches
	letterL               // adds a vertex, and the old gate is on the left
	letterR               // the same, on the right
	letterE               // starts a patch
	noLetter
)

var errTriangles = damaged("its triangles do not fit together")

// letters hands out the letters of either coding.
type letters struct {
	// plain is the standard coding: one bit for a C, and three for the others.
	plain bitReader
	// byValence, if it is set, has a stack of letters for each number of edges,
	// from 2 to 7 or more, that the gate's right end has so far.
	byValence *[6][]int32
}

func (l *letters) next(valence int32) letter {
	if l.byValence == nil {
		code := l.plain.peek()
		l.plain.at += 1 + 2*(code&1)
		return letter((code & 1) * (1 + code>>1&3))
	}
	if valence == 0 {
		return letterE
	}
	stack := &l.byValence[min(max(valence, 2), 7)-2]
	last := len(*stack) - 1
	if last < 0 {
		return noLetter
	}
	found := (*stack)[last]
	*stack = (*stack)[:last]
	return letter(found)
}

// handle is where the surface meets itself, around a handle or a hole. A free
// edge of one letter's triangle is the second gate of a later S. Letters are
// numbered in the order of decoding.
type handle struct {
	from, to int
	right    bool
}

// script is all that a stream says of its surface.
type script struct {
	triangles, vertices, length int
	letters                     letters
	// handles are in the order that they are met.
	handles []handle
	// capped says of each patch that is left whether one more triangle closes it.
	capped flags
	// seams says, for each attribute but the positions, which edges it is cut at.
	seams []flags
}

func (d *decoder) readScript() (*script, error) {
	const (
		standard = 0
		valence  = 2
	)
	coding := d.byte()
	if coding != standard && coding != valence {
		return nil, unknown("Edgebreaker coding", coding)
	}
	var s script
	vertices := d.count()
	s.triangles = d.count()
	s.seams = make([]flags, d.byte())
	s.length = d.count()
	merged := d.count()
	if err := d.allowTriangles(s.triangles, tableSize); err != nil {
		return nil, err
	}
	if s.length > s.triangles || s.triangles > 2*s.length || merged > s.length || vertices > 3*s.triangles {
		return nil, damaged("its numbers of triangles and vertices disagree")
	}
	s.vertices = vertices + merged
	if err := d.allow(s.vertices, 16); err != nil {
		return nil, err
	}
	if err := d.readHandles(&s); err != nil {
		return nil, err
	}
	if coding == standard {
		s.letters.plain.data = d.take(d.count())
		if s.length/8 > len(s.letters.plain.data) {
			return nil, errShort
		}
	}
	s.capped = d.flags()
	for i := range s.seams {
		s.seams[i] = d.flags()
	}
	if coding == valence {
		return &s, d.readValenceStacks(&s)
	}
	return &s, nil
}

func (r *reader) readHandles(s *script) error {
	count := r.count()
	if count > (len(r.data)-r.at)/2 {
		return errShort
	}
	s.handles = make([]handle, count)
	from := s.length - 1
	for i := range s.handles {
		from -= r.count()
		distance := r.count()
		if from < 0 || distance >= s.length-from {
			return errTriangles
		}
		s.handles[i] = handle{from: from, to: from + distance}
	}
	sides := r.bits()
	for i := range s.handles {
		s.handles[i].right = sides.take(1) == 1
	}
	r.skipBits(sides)
	slices.Reverse(s.handles)
	return nil
}

func (r *reader) readValenceStacks(s *script) error {
	s.letters.byValence = new([6][]int32)
	room := make([]int32, s.length)
	for i := range s.letters.byValence {
		count := r.count()
		if count > len(room) {
			return errTriangles
		}
		if err := r.readSymbols(room[:count], 1); err != nil {
			return err
		}
		s.letters.byValence[i] = room[:count]
		room = room[count:]
	}
	return nil
}
