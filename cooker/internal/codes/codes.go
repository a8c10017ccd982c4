// Package codes has the stable code of each of Galley's warnings. Users write them
// in cook.toml, so a code is never renamed. docs/warnings.md says what each means.
package codes

import (
	"slices"

	"github.com/galley/galley/cooker/problem"
)

var all []problem.Code

func define(code problem.Code) problem.Code {
	all = append(all, code)
	return code
}

// All returns every code.
func All() []problem.Code { return slices.Clone(all) }

// The warnings about meshes.
var (
	EmptyPrimitive   = define("empty-primitive")
	IncompleteFace   = define("incomplete-face")
	ZeroNormal       = define("zero-normal")
	NotFinite        = define("not-finite")
	DroppedAttribute = define("dropped-attribute")
)

// The warnings about glTF scenes and materials.
var (
	OutsideScene       = define("outside-scene")
	SeveralParents     = define("several-parents")
	MissingScene       = define("missing-scene")
	UnknownValue       = define("unknown-value")
	UnknownExtension   = define("unknown-extension")
	SpecularGlossiness = define("specular-glossiness")
	EmptyTexture       = define("empty-texture")
)

// The warnings about animation.
var (
	ClipPrecision  = define("clip-precision")
	DroppedChannel = define("dropped-channel")
	KeyTimes       = define("key-times")
)

// UnmatchedName is the warning about a model's settings.
var UnmatchedName = define("unmatched-name")

// The warnings about what a mod overrides.
var (
	BaseSetting = define("base-setting")
	Resized     = define("resized")
)

// The warnings about OBJ.
var (
	NameEncoding         = define("name-encoding")
	MissingMaterial      = define("missing-material")
	AbsolutePath         = define("absolute-path")
	FreeForm             = define("free-form")
	UnknownStatement     = define("unknown-statement")
	DroppedMaterialValue = define("dropped-material-value")
)

// The warnings about FBX.
var (
	MissingTexture = define("missing-texture")
	SkinningMethod = define("skinning-method")
)

// The warnings about textures.
var (
	NormalMapAlpha  = define("normal-map-alpha")
	NotTangentSpace = define("not-tangent-space")
)

// The warnings about a mod's level.
var (
	WholeLevel     = define("whole-level")
	LossyHeightmap = define("lossy-heightmap")
)

// The warnings about tables, levels and the project.
var (
	RespelledCell = define("respelled-cell")
	UnknownColumn = define("unknown-column")
	NewColumn     = define("new-column")
	EmptyLevel    = define("empty-level")
	StrayEntry    = define("stray-entry")
	PrivateKey    = define("private-key")
	NotCheckedOut = define("not-checked-out")
	SharedCache   = define("shared-cache")
)
