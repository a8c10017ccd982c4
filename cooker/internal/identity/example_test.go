package identity_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

func ExampleSettle() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "game")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	assets := filepath.Join(dir, "assets")
	check(os.Mkdir(assets, 0o777))
	check(os.WriteFile(filepath.Join(assets, "intro.txt"), []byte("Once upon a time"), 0o666))

	game, err := project.Find(dir)
	check(err)
	options := identity.Options{Project: game, Scan: scan.Options{Types: map[string]scan.Type{".txt": {Kind: asset.Raw, Class: scan.Source}}}}
	unlock, err := game.Lock(context.Background(), options.Scan.Disk, nil)
	check(err)
	defer unlock()
	settle := func() *identity.Catalog {
		tree, err := scan.Scan(context.Background(), game, options.Scan)
		check(err)
		catalog, err := identity.Settle(tree, options)
		check(err)
		return catalog
	}

	before := settle()
	check(os.Rename(filepath.Join(assets, "intro.txt"), filepath.Join(assets, "prologue.txt")))
	after := settle()
	fmt.Println(after.Notices)
	fmt.Println(after.Folders[0].IDs[0] == before.Folders[0].IDs[0])
	// Output:
	// assets/prologue.txt: moved from assets/intro.txt, with its id
	// true
}
