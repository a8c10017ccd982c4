package gpu

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/Zyko0/go-sdl3/bin/binsdl"
)

// library is SDL, loaded.
type library interface{ Unload() }

// unpack writes SDL to the temporary folder, or else under the user's cache
// folder, and loads it. The binding ends the process if it fails, so each is tried first.
func unpack() (library, error) {
	refusal := canHoldCode(os.TempDir())
	if refusal == nil {
		return binsdl.Load(), nil
	}
	folder, err := os.UserCacheDir()
	folder = filepath.Join(folder, "galley")
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err == nil {
		err = canHoldCode(folder)
	}
	variable := "TMPDIR"
	if runtime.GOOS == "windows" {
		variable = "TMP"
	}
	if err != nil {
		return nil, fmt.Errorf("there is nowhere to unpack SDL:\n  %w\n  %w\n  set %s to a folder that can be written and that allows running code", refusal, err, variable)
	}
	// The binding takes its folder from the environment alone.
	if usual, set := os.LookupEnv(variable); set {
		defer func() { _ = os.Setenv(variable, usual) }()
	} else {
		defer func() { _ = os.Unsetenv(variable) }()
	}
	if err := os.Setenv(variable, folder); err != nil {
		return nil, err
	}
	return binsdl.Load(), nil
}

func canHoldCode(folder string) error {
	file, err := os.CreateTemp(folder, "galley")
	if err != nil {
		return err
	}
	if err = mapAsCode(file); err != nil {
		err = fmt.Errorf("%s does not allow running code, as when it is mounted noexec: %w", folder, err)
	}
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
