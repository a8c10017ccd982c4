package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// RootName is the file of a build folder that lists its index parts. Every
// other file there is immutable, and is written before the root that needs it.
const RootName = "root"

const (
	indexExtension   = ".index"
	routesExtension  = ".routes"
	segmentExtension = ".data"
)

var rootLayout = blob.Layout{Kind: 'r' | 'o'<<8 | 'o'<<16 | 't'<<24, Version: 2, Sections: 2}

// IndexName is the file of an index part, given the hash of its bytes.
func IndexName(part asset.Hash) string { return part.String() + indexExtension }

// RoutesName is the file of a build's Routes, given the hash of its bytes.
func RoutesName(routes asset.Hash) string { return routes.String() + routesExtension }

// SegmentName is the file of one of Header.Segments.
func SegmentName(segment asset.Hash) string { return segment.String() + segmentExtension }

// IsBuildFile reports whether IndexName, RoutesName or SegmentName could have made name.
func IsBuildFile(name string) bool {
	stem, extension, _ := strings.Cut(name, ".")
	return slices.Contains([]string{indexExtension, routesExtension, segmentExtension}, "."+extension) && new(asset.Hash).UnmarshalText([]byte(stem)) == nil
}

// Root names the files of a build's index by the hashes of their bytes.
type Root struct {
	// Parts together are one layer. There is at least one, all have the same
	// profile and manifest, and the variants of a texture lie in one part.
	Parts []asset.Hash
	// Routes is zero if there is only one part.
	Routes asset.Hash
}

// Encode returns the bytes of the file RootName.
func (r Root) Encode() []byte { return rootLayout.Encode(blob.Bytes(r.Parts), r.Routes[:]) }

// DecodeRoot reads what Root.Encode wrote.
func DecodeRoot(data []byte) (Root, error) {
	view, err := rootLayout.Open(blob.Clone(data))
	if err != nil {
		return Root{}, err
	}
	parts, routes := blob.Section[asset.Hash](&view, 0), blob.Record[asset.Hash](&view, 1)
	if view.Err() != nil || len(parts) == 0 || routes.IsZero() != (len(parts) == 1) {
		return Root{}, fmt.Errorf("%w: the root's parts and routes do not fit together", blob.ErrMalformed)
	}
	return Root{Parts: parts, Routes: *routes}, nil
}
