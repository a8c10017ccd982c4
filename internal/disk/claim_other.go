//go:build !unix

package disk

import "os"

// Windows cannot rename a file that is held open, so there is no claim to make. Nor
// does it delete one, so a sweep goes by age.

func claim(*os.File) (release func()) { return func() {} }

func ifUnclaimed(string, func()) (hasLocks bool) { return false }
