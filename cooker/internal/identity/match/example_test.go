package match_test

import (
	"fmt"

	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// models is a project outside git, in which every file is a model and no two are alike.
type models struct{}

func (models) FirstSettings(*match.Listing, *match.File) settings.Values { return nil }

func (models) KindOf(string) asset.Kind                 { return asset.Model }
func (models) SourcesWith(sidecar.Hash) int             { return 1 }
func (models) SourcesUnder(string) int                  { return 2 }
func (models) HashAtHead(string, asset.ID) sidecar.Hash { return 0 }
func (models) HashesInGit(string, bool) []sidecar.Hash  { return nil }

// In a fresh clone, one model was renamed, and another both renamed and edited.
func ExampleDecide() {
	evidence := &match.Evidence{Project: models{}, Listings: []*match.Listing{{
		Path: "props",
		Files: []match.File{
			{Name: "boulder.glb", Source: true, Kind: asset.Model, Hash: 1},
			{Name: "elm.glb", Source: true, Kind: asset.Model, Hash: 3},
		},
		Sidecar: &sidecar.File{Folder: "props", Assets: []sidecar.Entry{
			{Name: "rock.glb", ID: asset.NewID(), Hash: 1},
			{Name: "oak.glb", ID: asset.NewID(), Hash: 2},
		}},
	}}}

	var decisions match.Decisions
	for _, question := range match.Decide(evidence, decisions).Questions() {
		fmt.Println(question.Path, question.Summary())
		decisions.Answer(question, question.Candidates[0])
	}
	for change := range match.Decide(evidence, decisions).Changes() {
		fmt.Println(change.From, "moved to", change.Path)
	}
	// Output:
	// props/oak.glb is missing, and may have become assets/props/elm.glb
	// props/oak.glb moved to props/elm.glb
	// props/rock.glb moved to props/boulder.glb
}
