package game

import (
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/vfs"
)

// Models returns the model of each of a level's entities: its own, or else that
// of its row in the tables, or else zero. The level need not be playable.
// The models are whole even with an error, which is for the first entity whose type its table lacks.
func Models(assets *vfs.Snapshot, l *level.Level, refs []asset.Ref) (_ []asset.ID, unknown error) {
	models, g := make([]asset.ID, len(l.IDs)), Game{Level: *l, Refs: refs}
	if int(l.Slots) > len(refs) {
		return models, nil
	}
	for index, class := range [len(tableNames)]level.Class{level.Deposit, level.Unit, level.Building} {
		s, err := g.openTable(assets, index, nil)
		if err != nil {
			continue
		}
		byType := map[string]asset.ID{}
		for s.row = range s.Rows() {
			byType[s.Key(s.row)] = s.model().ID
		}
		for _, piece := range l.Pieces {
			if piece.Class != class {
				continue
			}
			id, known := byType[l.String(piece.Type)]
			models[piece.Entity] = id
			if !known && unknown == nil {
				unknown = unknownType(l, piece, s.keys())
			}
		}
	}
	for entity, slot := range l.Models {
		if slot != level.None {
			models[entity] = refs[slot].ID
		}
	}
	return models, unknown
}
