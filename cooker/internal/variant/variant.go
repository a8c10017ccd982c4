// Package variant is how a kind of asset takes part in the plan.
//
// Most kinds cook a source once, from its bytes and settings alone. A kind whose
// cooking depends on how other sources use an asset, as a texture's does, has a
// Planner. Its jobs wait until every other source has been probed, so its
// own assets can neither refer to others nor embed any.
package variant

import (
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// Planner settles the variants of one kind's assets. It is called from many goroutines.
type Planner interface {
	// Plan returns the ways in which an asset is cooked. There is at least one,
	// and the primary one is first.
	Plan(Subject) []Planned
	// Fit scores how well a variant serves a use, for the link to choose the
	// highest. A negative score says that it does not serve at all.
	Fit(planned Planned, use asset.Variant) int
	// Shipped returns what the index says of a variant whose importer has
	// returned overruled as its Result.Overruled.
	Shipped(planned Planned, overruled asset.Role) Planned
}

// Subject is what a planner knows of an asset.
type Subject struct {
	// Name is that of its file without the extension, or the last element of its
	// name as a sub-asset.
	Name string
	// Folder is the path of the folder that its file is in.
	Folder   string
	Embedded bool
	Settings settings.Values
	// Replaced has the variants of each asset of a mod's base that it replaces.
	Replaced []asset.Variant
	// Widened says that what it replaces kept channels which its role has no use for.
	Widened bool
	// Uses has the Use of each reference to it that states one.
	Uses []asset.Variant
}

// Planned is one way to cook an asset.
type Planned struct {
	asset.Variant
	// Reason goes into the index, for `cook describe`.
	Reason pack.RoleReason
	// Tentative lets the importer overrule the variant.
	Tentative bool
}
