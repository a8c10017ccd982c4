package describe

import (
	"encoding/json"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/vfs"
)

func describeTable(assets *vfs.Snapshot, data []byte, refs []asset.Ref) ([]byte, error) {
	view, err := table.Open(data)
	if err != nil {
		return nil, err
	}
	type column struct {
		Name string `json:"name"`
		Type string `json:"type"`
		// Keys is the table whose keys a list holds.
		Keys string `json:"keys,omitempty"`
	}
	cooked := table.Linked{Table: view, Refs: refs}
	columns := make([]column, cooked.Columns())
	for i := range columns {
		from := cooked.ColumnAt(i)
		columns[i] = column{Name: from.Name, Type: from.Type.String()}
		if from.List {
			columns[i].Type = "list"
		}
		if ref, holdsKeys := cooked.KeyTable(&from); holdsKeys {
			columns[i].Keys = pathOf(assets, ref.ID)
		}
	}
	return json.Marshal(struct {
		Rows    int      `json:"rows"`
		Columns []column `json:"columns"`
	}{cooked.Rows(), columns})
}
