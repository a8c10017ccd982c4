package gltf

import (
	json "github.com/goccy/go-json"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
)

// keptExtras leaves out extras that only name morph targets, since a cooked
// mesh has those names already.
func (m *meshObject) keptExtras() modelbuild.Extras {
	var fields map[string]json.RawMessage
	if decodeIfGiven(m.Extras, &fields) == nil && len(fields) == 1 && fields["targetNames"] != nil {
		return nil
	}
	return m.Extras
}

// readAbout reads what the file says of itself.
func (f *file) readAbout() error {
	asset := &f.doc.Asset
	f.raw.Extras = f.doc.Extras
	f.raw.AssetExtras = asset.Extras
	// A notice that is not text is no reason to refuse a model.
	if decodeIfGiven(asset.Copyright, &f.raw.Copyright) != nil {
		f.raw.Copyright = string(asset.Copyright)
	}
	packets := f.doc.Extensions.Metadata.Packets
	unread := len(packets)
	if index := asset.Extensions.Metadata.Packet; index != nil {
		packet, err := element(packets, *index, "metadata packet")
		if err != nil {
			return err
		}
		f.raw.Metadata = *packet
		unread--
	}
	if unread > 0 {
		f.warn(codes.UnknownExtension, "XMP metadata of anything but the whole asset is dropped", "")
	}
	return nil
}
