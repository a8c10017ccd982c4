package report_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/galley/galley/cmd/cook/internal/report"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/vfs"
)

func ExampleWrite() {
	stack, err := vfs.Open("../../../../testdata/v1/game-1.0.pak")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = stack.Close() }()
	assets := stack.Snapshot()
	defer assets.Release()

	var page strings.Builder
	err = report.Write(&page, report.Options{Title: "Release 1.0", Assets: assets, Pool: work.NewPool(1)})
	fmt.Println(strings.Contains(page.String(), "crate.png"), err)
	// Output: true <nil>
}
