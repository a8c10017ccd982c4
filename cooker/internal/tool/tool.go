// Package tool identifies the running cooker, so that no other takes its results for its own.
package tool

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"sync"

	"github.com/zeebo/blake3"

	"github.com/galley/galley/formats/asset"
)

// stamped is set by the linker in a release, to the identity of one
// reference binary, so that the builds for every system share a cache.
var stamped string

// Identity returns the identity that this program has in cache keys: a hash that
// stands for its own binary, or the one that a release stamped into it.
func Identity() (asset.Hash, error) { return identity() }

// identity is found once, since a long watch must not take on the identity of a
// newer binary that is installed meanwhile.
var identity = sync.OnceValues(func() (hash asset.Hash, err error) {
	if stamped != "" {
		return hash, hash.UnmarshalText([]byte(stamped))
	}
	name := "/proc/self/exe" // Still this program, if its file has been replaced.
	if runtime.GOOS != "linux" {
		name, err = os.Executable()
	}
	if err == nil {
		hash, err = identifyBinary(name)
	}
	if err != nil {
		return hash, fmt.Errorf("cannot read the cooker's own binary: %w", err)
	}
	return hash, nil
})

// The go command ends a binary's build id with a hash of the binary, and puts it
// near the start: in an ELF note, or elsewhere in quotes.
const (
	buildIDPattern = `Go(\x00\x00| build ID: ")([\w-]{20}/){3}[\w-]{20}`
	buildIDWithin  = 32 << 10
)

// identifyBinary hashes a binary's size and build id, or all of it if another
// tool than the go command linked it.
func identifyBinary(name string) (asset.Hash, error) {
	file, err := os.Open(name)
	if err != nil {
		return asset.Hash{}, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return asset.Hash{}, err
	}
	start := make([]byte, buildIDWithin)
	n, _ := file.ReadAt(start, 0) // A failure comes again below.
	if id := regexp.MustCompile(buildIDPattern).Find(start[:n]); id != nil {
		return asset.Sum(fmt.Appendf(nil, "%d %s", info.Size(), id)), nil
	}
	hasher := blake3.New()
	_, err = io.Copy(hasher, file)
	return asset.Hash(hasher.Sum(nil)), err
}
