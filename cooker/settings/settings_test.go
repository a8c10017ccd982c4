package settings_test

import (
	"fmt"

	"github.com/galley/galley/cooker/settings"
)

func Example() {
	schema := settings.Schema{
		{Name: "volume", Type: settings.Number, Default: "1", Max: 2},
		{Name: "loop", Type: settings.Bool, Default: "false"},
	}
	louder := settings.Value{Name: "volume", Type: settings.Number, Text: "1.5"}
	values := schema.Defaults().With(settings.Value{Name: "volume", Type: settings.Int, Text: "0"}, louder)
	fmt.Println(values.Number("volume"), values.Bool("loop"))
	fmt.Println(schema.Check(settings.Value{Name: "volum", Type: settings.Int, Text: "1"}))
	// Output:
	// 1.5 false
	// unknown setting "volum"; did you mean "volume"?
}
