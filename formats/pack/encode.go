package pack

import (
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// EncodeIndex lays out an index. Its bytes do not depend on the order of
// items, but for the rule that a texture's primary variant comes first.
func EncodeIndex(header Header, items []Item) []byte {
	var (
		text     blob.Texts
		refs     []asset.Ref
		entries  = make([]Entry, len(items))
		details  = make([]Detail, len(items))
		settings = settingsWriter{numbers: map[string]uint32{}}
	)
	for i, position := range indexOrder(items) {
		item := &items[position]
		entries[i] = Entry{
			ID: item.ID, Offset: item.Offset, Size: item.Size, Kind: item.Kind, Path: text.Add(item.Path), Variant: item.Variant,
			Segment: item.Segment, Version: item.Version, Record: item.Record, Codec: item.Codec, Reason: item.Reason,
		}
		if item.Override {
			entries[i].Flags = overrideFlag
		}
		details[i] = Detail{
			Hash: item.Hash, Parent: item.Parent, Target: item.Target, Packed: item.Packed,
			FirstRef: uint32(len(refs)), RefCount: uint32(len(item.Refs)),
		}
		refs = append(refs, item.Refs...)
		settings.add(i, item.Settings)
	}
	about, dependencies := summarize(header, &text)
	lookUp, seed := buildTables(entries, &text)
	about.Seed, about.PathSlots, about.PathPilots = seed, uint32(len(lookUp.pathSlots)), uint32(len(lookUp.pathPilots))
	sections := make([][]byte, Layout.Sections)
	sections[entriesSection] = blob.Bytes(entries)
	sections[detailsSection] = blob.Bytes(details)
	sections[slotsSection] = slices.Concat(blob.Bytes(lookUp.pathSlots), blob.Bytes(lookUp.idSlots))
	sections[pilotsSection] = blob.Bytes(slices.Concat(lookUp.pathPilots, lookUp.idPilots))
	sections[refsSection] = blob.Bytes(refs)
	sections[textSection] = text
	sections[summarySection] = blob.Bytes([]summary{about})
	sections[segmentsSection] = blob.Bytes(header.Segments)
	sections[dependenciesSection] = blob.Bytes(dependencies)
	sections[foldersSection] = blob.Bytes(hashFolders(items))
	sections[settingEntriesSection] = blob.Bytes(settings.entries)
	sections[settingChoicesSection] = blob.Bytes(settings.choices)
	sections[settingsSection] = blob.Bytes(settings.texts)
	sections[settingsTextSection] = settings.text
	return Layout.Encode(sections...)
}

func summarize(header Header, text *blob.Texts) (about summary, dependencies []blob.Text) {
	about = summary{Base: header.Base, Digest: header.Digest, Profile: text.Add(header.Profile)}
	mod := header.Manifest
	if mod == nil {
		return about, nil
	}
	about.ModID, about.ModVersion = text.Add(mod.ID), text.Add(mod.Version)
	add := func(list []string) uint32 {
		for _, dependency := range list {
			dependencies = append(dependencies, text.Add(dependency))
		}
		return uint32(len(list))
	}
	about.Requires = add(mod.Requires)
	about.After = add(mod.After)
	about.Conflicts = add(mod.Conflicts)
	return about, dependencies
}
