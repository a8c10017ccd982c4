package project

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/galley/galley/cooker/problem"
)

// SidecarName is the file that holds a folder's ids and settings.
const SidecarName = "assets.toml"

// Hidden reports whether a file or folder of that name is never looked at: a
// dot file, or what editors, archivers and file managers leave about.
func Hidden(name string) bool {
	switch name {
	case "__MACOSX", "Thumbs.db", "desktop.ini", "Desktop.ini":
		return true
	}
	switch path.Ext(name) {
	case ".tmp", ".TMP", ".bak", ".swp", ".orig", ".crdownload", ".part":
		return true
	}
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#")
}

// Cause drops the absolute path from a failure to read, for a message that
// already names the file.
func Cause(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot be read: %w", failure.Err)
	}
	return err
}

// LeftOut is the answer to someone who asks for a file that exists and does not ship.
func LeftOut(assetPath, reason, fix string) problem.Problem {
	return problem.Problem{Path: Display(assetPath), Message: "exists, but does not ship: it is " + reason, Fix: fix}
}
