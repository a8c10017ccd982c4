// Package report writes one self-contained HTML page about cooked assets, for
// a person who reviews a build.
package report

import (
	"crypto/sha256"
	_ "embed" // The page's own parts.
	"encoding/base64"
	"html/template"
	"io"
	"slices"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

var (
	//go:embed page.html
	pageSource string
	//go:embed page.js
	script string
	//go:embed page.css
	style string
)

// Options say what to report on.
type Options struct {
	Title  string
	Assets *vfs.Snapshot
	// Since, if set, is an earlier release to compare with, and SinceName its name.
	Since     *vfs.Snapshot
	SinceName string
	// Unshipped is nil unless the assets are a project's own build.
	Unshipped []cooker.LeftOut
	Pool      *work.Pool
}

// data is all that the page's script knows. It reaches the page only as JSON,
// and the script shows it only as text.
type data struct {
	Assets []row `json:"assets"`
	// Blobs has each distinct set of cooked bytes once.
	Blobs []facts `json:"blobs"`
	// Before has the assets of the earlier release.
	Before    []row            `json:"before"`
	SinceName string           `json:"since"`
	Unshipped []cooker.LeftOut `json:"unshipped"`
}

type row struct {
	Path string     `json:"path"`
	ID   asset.ID   `json:"uuid"`
	Kind asset.Kind `json:"kind"`
	Part bool       `json:"part,omitempty"`
	// Size covers every variant of a texture.
	Size uint64 `json:"size"`
	// Blobs has the place in data.Blobs of each variant, the primary one first.
	Blobs []int `json:"blobs,omitempty"`
}

// Write writes the page. It loads nothing from anywhere else.
func Write(w io.Writer, options Options) error {
	page, err := template.New("").Parse(pageSource)
	if err != nil {
		return err
	}
	content, err := gather(options)
	if err != nil {
		return err
	}
	scriptHash := sha256.Sum256([]byte(script))
	return page.Execute(w, struct {
		Title, ScriptHash string
		Script            template.JS
		Style             template.CSS
		Data              data
	}{options.Title, base64.StdEncoding.EncodeToString(scriptHash[:]), template.JS(script), template.CSS(style), content})
}

func gather(options Options) (content data, err error) {
	var distinct []vfs.Entry
	if content.Assets, distinct, err = list(options.Assets); err != nil {
		return content, err
	}
	content.Unshipped = options.Unshipped
	if options.Since != nil {
		content.SinceName = options.SinceName
		if content.Before, _, err = list(options.Since); err != nil {
			return content, err
		}
	}
	content.Blobs = make([]facts, len(distinct))
	failures := make([]error, len(distinct))
	options.Pool.For(len(distinct), func(i int) { content.Blobs[i], failures[i] = factsOf(distinct[i]) })
	if i := slices.IndexFunc(failures, func(err error) bool { return err != nil }); i >= 0 {
		return content, failures[i]
	}
	return content, nil
}

// list returns a row for each asset, and an entry for each distinct blob.
func list(assets *vfs.Snapshot) (rows []row, distinct []vfs.Entry, err error) {
	type content struct {
		hash asset.Hash
		kind asset.Kind
	}
	rows, places := []row{}, map[content]int{}
	for _, entry := range assets.Entries() {
		listed := row{Path: entry.Path(), ID: entry.ID(), Kind: entry.Kind(), Part: !entry.Parent().IsZero()}
		for _, variant := range entry.Variants() {
			item, err := variant.Item()
			if err != nil {
				return nil, nil, err
			}
			key := content{item.Hash, item.Kind}
			if _, seen := places[key]; !seen {
				places[key], distinct = len(distinct), append(distinct, variant)
			}
			listed.Size, listed.Blobs = listed.Size+item.Size, append(listed.Blobs, places[key])
		}
		rows = append(rows, listed)
	}
	return rows, distinct, nil
}
