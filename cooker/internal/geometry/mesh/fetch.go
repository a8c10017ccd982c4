package mesh

// OrderForFetch drops unused vertices and stores the rest in the order in which
// the indices first name them, so that the GPU reads memory forwards.
func (m *Mesh) OrderForFetch() {
	numbers := temporary[uint32](m.space, len(m.Positions)) // each new number plus one
	named := len(m.Indices)
	for _, lod := range m.LODs {
		named += len(lod.Indices)
	}
	sources := temporary[uint32](m.space, min(len(m.Positions), named)+1)[:0]
	number := func(indices []uint32) []uint32 {
		numbered := result[uint32](m.space, len(indices))
		sources = numberInOrder(numbered, indices, numbers, sources)
		return numbered
	}
	m.Indices = number(m.Indices)
	m.LODs = mapped(m.LODs, func(lod LOD) LOD { return LOD{number(lod.Indices), lod.Error} })
	m.pick(sources)
}

// numberInOrder writes to numbered each index's place in sources, to which it
// appends the vertices that it meets first. Those places, plus one, are kept in
// numbers. There must be room in sources for one more than it comes to hold.
func numberInOrder(numbered, indices, numbers, sources []uint32) []uint32 {
	count := uint32(len(sources))
	numbered, sources = numbered[:len(indices)], sources[:cap(sources)]
	for i, v := range indices {
		// No branch, since nothing predicts which vertices are new.
		number := numbers[v]
		fresh := (number - 1) >> 31
		sources[count] = v
		count += fresh
		number |= count & -fresh
		numbers[v], numbered[i] = number, number-1
	}
	return sources[:count]
}
