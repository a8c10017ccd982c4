// Package basepacks reads a mod's base from cook.toml, and nothing else of that
// file, for programs that do not cook.
package basepacks

import (
	"fmt"

	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/internal/tomldoc"
)

// Of returns the places on disk of a project's base, lowest first. Only a mod has any.
func Of(root string) (packs []string, err error) {
	text, err := layout.ReadConfig(root)
	if err != nil {
		return nil, err
	}
	config, err := tomldoc.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", layout.ConfigName, err)
	}
	if written := config.Root.Find("mod").Find("base"); written != nil {
		for _, node := range append([]tomldoc.Node{*written}, written.Children...) {
			if node.Type == tomldoc.String {
				packs = append(packs, layout.Place(root, node.Text))
			}
		}
	}
	return packs, nil
}
