package match

import (
	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/formats/asset"
)

// mint gives a new id to each new file that can be read and is in no question.
func (p *Plan) mint() {
	for _, f := range p.newFiles(func(f *file) bool { return f.readable() && !f.inQuestion }) {
		if p.decisions.Repairing && !f.isCopy() && !f.startsAnew && !assetpath.Within(p.decisions.MintUnder, f.path()) {
			continue
		}
		r := f.record
		if r == nil {
			r = &record{home: f.folder}
			r.attach(f)
			r.Settings = p.evidence.Project.FirstSettings(f.folder.Listing, f.File)
			p.records = append(p.records, r)
		}
		r.Name = f.Name
		r.ID = asset.NewID()
		r.Hash = f.Hash
		r.former = f.path()
		p.changes = append(p.changes, change{kind: Minted, path: r.former, record: r})
	}
}
