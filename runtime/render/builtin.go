package render

import (
	_ "embed"

	"github.com/galley/galley/vfs"
)

//go:generate go run ../../cmd/cook -C builtin pack -o shaders.pak

// builtInPack has the renderer's own shaders, cooked from the project in the folder
// builtin. After changing one, run go generate here.
//
//go:embed builtin/shaders.pak
var builtInPack []byte

// builtInMount returns the shaders as a mount. Their paths start with "galley/".
func builtInMount() vfs.Mount {
	return vfs.Mount{Data: builtInPack, Name: "built-in shaders", Trust: vfs.Trusted}
}
