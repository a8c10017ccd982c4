//go:build !linux

package gpu

import "os"

// mapAsCode has no test to offer here: macOS refuses to map any file that is not signed.
func mapAsCode(*os.File) error { return nil }
