package shard

import (
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
)

// This file deals out files that have not been read, by their names and sizes.
//
// A model's shard knows how its images are used, so it is the best one to cook them.
// Which images those are is unknown, but artists keep them near: a folder that holds
// models and images, itself or in subfolders that hold only one of the two, stays
// together if it is small enough. Elsewhere only files that differ in their extensions
// do, as a model and its .bin.

// bundle is files that go to one shard.
type bundle struct {
	places              []scan.Place
	weight, imageWeight int64
	hasModel            bool
}

func (b *bundle) add(place scan.Place) {
	weight := place.File.Size + JobWeight
	b.places = append(b.places, place)
	b.weight += weight
	b.hasModel = b.hasModel || place.File.Kind == asset.Model
	if place.File.Kind == asset.Texture {
		b.imageWeight += weight
	}
}

func (b *bundle) lot() Lot {
	first := b.places[0].File
	return Lot{Key: asset.Sum([]byte(first.Name + "/" + strconv.FormatInt(b.weight, 10))), Weight: b.weight}
}

// isMostlyImages says that a bundle's images are worth keeping with its models. In a
// kit of a hundred models and one atlas they are not.
func (b *bundle) isMostlyImages() bool { return 4*b.imageWeight >= b.weight }

// byStem splits a bundle into the files of one folder that have one name up to the first dot.
func (b *bundle) byStem() (bundles []*bundle) {
	type stem struct {
		folder *scan.Folder
		name   string
	}
	started := map[stem]*bundle{}
	for _, place := range b.places {
		name, _, _ := strings.Cut(place.File.Name, ".")
		key := stem{place.Folder, name}
		// The frames of an animation may differ only after a dot, as in "fire.0001.png".
		if started[key] == nil || place.File.Kind == asset.Texture && started[key].imageWeight > 0 {
			started[key] = new(bundle)
			bundles = append(bundles, started[key])
		}
		started[key].add(place)
	}
	return bundles
}

// bundleFiles groups the files of a tree that are to be dealt out.
func (s Shard) bundleFiles(tree *scan.Tree, dealt func(*scan.File) bool) (bundles []*bundle) {
	// loose has, for each folder, the files in and below it that are in no bundle yet.
	loose := make([]bundle, len(tree.Folders))
	var total int64
	for i, folder := range tree.Folders {
		for k := range folder.Files {
			if file := &folder.Files[k]; dealt(file) {
				loose[i].add(scan.Place{Folder: folder, File: file})
			}
		}
		total += loose[i].weight
	}
	heaviest := total / int64(2*s.Count)
	for i, folder := range slices.Backward(tree.Folders) {
		here := &loose[i]
		hasBoth := here.hasModel && here.imageWeight > 0
		switch {
		case hasBoth && here.isMostlyImages() && here.weight <= heaviest:
			bundles = append(bundles, here)
		case hasBoth || here.weight > heaviest || folder.Parent == nil:
			bundles = append(bundles, here.byStem()...)
		default:
			for _, place := range here.places {
				loose[folder.Parent.Index].add(place)
			}
		}
	}
	return bundles
}

// dealFiles returns the number of the shard that has each file. A byte of an image and
// one of a model do not cost the same, so each shard gets its share of both.
func (s Shard) dealFiles(tree *scan.Tree, dealt func(*scan.File) bool) map[*scan.File]int {
	var images, others []*bundle
	for _, b := range s.bundleFiles(tree, dealt) {
		if b.isMostlyImages() {
			images = append(images, b)
		} else {
			others = append(others, b)
		}
	}
	owners := map[*scan.File]int{}
	for _, bundles := range [][]*bundle{images, others} {
		lots := make([]Lot, len(bundles))
		for i, b := range bundles {
			lots[i] = b.lot()
		}
		for i, number := range s.Deal(lots) {
			for _, place := range bundles[i].places {
				owners[place.File] = number
			}
		}
	}
	return owners
}
