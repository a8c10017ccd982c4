package describe

import (
	"encoding/json"

	"github.com/galley/galley/formats/table"
)

func describeTable(data []byte) ([]byte, error) {
	cooked, err := table.Open(data)
	if err != nil {
		return nil, err
	}
	type column struct {
		Name string `json:"name"`
		Type string `json:"type"`
	}
	columns := make([]column, cooked.Columns())
	for i := range columns {
		columns[i] = column{cooked.ColumnAt(i).Name, cooked.ColumnAt(i).Type.String()}
	}
	return json.Marshal(struct {
		Rows    int      `json:"rows"`
		Columns []column `json:"columns"`
	}{cooked.Rows(), columns})
}
