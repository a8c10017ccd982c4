// Command sampleart writes the sample game's models and textures.
//
//	go run ./scripts/sampleart assets
//
// It gives the same bytes on every machine. A unit of length is a metre, which
// is one cell of the map. Models stand on y = 0, centred, and face +Z.
package main

import (
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: sampleart FOLDER")
		os.Exit(2)
	}
	if err := write(os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "sampleart:", err)
		os.Exit(1)
	}
}

// sources makes each file, by its path under assets/.
var sources = map[string]func() ([]byte, error){
	"palette.png":              palettePNG,
	"units/worker.glb":         worker,
	"units/soldier.glb":        soldier,
	"units/archer.glb":         archer,
	"buildings/hall.glb":       still("hall", hall),
	"buildings/barracks.glb":   still("barracks", barracks),
	"buildings/farm.glb":       still("farm", farm),
	"buildings/tower.glb":      still("tower", tower),
	"buildings/mine.glb":       still("mine", mine),
	"buildings/lumbermill.glb": still("lumbermill", lumbermill),
	"props/pine.glb":           still("pine", pine),
	"props/oak.glb":            still("oak", oak),
	"props/rock.glb":           still("rock", rock),
	"props/gold.glb":           still("gold", deposit),
	"props/crate.glb":          crate,
	"props/crate.png":          cratePNG,
}

func write(folder string) error {
	for name, generate := range sources {
		data, err := generate()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		file := filepath.Join(folder, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(file, data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
