package load

import (
	"errors"
	"fmt"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/shader"
	"github.com/galley/galley/vfs"
)

// ErrUntrustedShader is wrapped by the error for a shader from a mount that is not trusted.
var ErrUntrustedShader = errors.New("a shader from a mount that is not trusted is not run, since it could crash or hang the GPU's driver")

// Shader opens a shader of a trusted mount. No check can make a stranger's
// program safe to run, so that of any other mount takes AnyShader.
func Shader[K Key](assets vfs.Assets, key K) (shader.Shader, error) {
	entry, err := Entry(assets, key)
	if err != nil {
		return shader.Shader{}, err
	}
	if !entry.Layer().Trusted {
		return shader.Shader{}, fmt.Errorf("%s: %s: %w", entry.Layer().Name, entry.Path(), ErrUntrustedShader)
	}
	return AnyShader(entry)
}

// AnyShader opens a shader wherever it is from. docs/shaders.md says what is checked of a stranger's.
func AnyShader(entry vfs.Entry) (shader.Shader, error) {
	return openEntry(entry, asset.Shader, shader.Open)
}
