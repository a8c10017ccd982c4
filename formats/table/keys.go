package table

import (
	"iter"

	"github.com/galley/galley/formats/asset"
)

// KeyTable returns the table whose keys a list column is declared to hold.
func (l *Linked) KeyTable(column *Column) (asset.Ref, bool) {
	if column.keyTable == 0 || uint64(column.keyTable) > uint64(len(l.Refs)) {
		return asset.Ref{}, false
	}
	return l.Refs[column.keyTable-1], true
}

// MissingKey is an item of a list that is no key of the list's key table.
type MissingKey struct {
	Row, Column, Item string
	KeyTable          asset.ID
}

// MissingKeys checks each list that holds keys. A key table for which tableOf
// returns nil is passed over. The strings may be views of the blob.
func (l *Linked) MissingKeys(tableOf func(asset.ID) *Linked) iter.Seq[MissingKey] {
	return func(yield func(MissingKey) bool) {
		for i := range l.Columns() {
			column := l.ColumnAt(i)
			ref, holdsKeys := l.KeyTable(&column)
			if !holdsKeys {
				continue
			}
			keys := tableOf(ref.ID)
			for row := 0; keys != nil && row < l.Rows(); row++ {
				for item := range column.Items(row) {
					_, found := keys.Find(item)
					if !found && !yield(MissingKey{Row: l.Key(row), Column: column.Name, Item: item, KeyTable: ref.ID}) {
						return
					}
				}
			}
		}
	}
}
