// Package lfs reads Git LFS pointers, and gets the objects that they stand for.
//
// The git lfs command does all the downloading, so its remotes, credentials and
// transfer agents apply. Objects are read where it keeps them, and the work tree
// is never written.
package lfs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// MaxPointerSize is the size of the largest pointer, by the specification.
const MaxPointerSize = 1023

const specification = "version https://git-lfs.github.com/spec/"

// Pointer names a file by its SHA-256 and its size.
type Pointer struct {
	OID  [sha256.Size]byte
	Size int64
}

// IsPointer reports whether a file's bytes are meant as a pointer, sound or not.
func IsPointer(data []byte) bool {
	return len(data) <= MaxPointerSize && bytes.HasPrefix(data, []byte(specification))
}

var (
	errDamaged   = errors.New("is a damaged Git LFS pointer")
	errExtension = errors.New("is a Git LFS pointer with an extension, which only a checkout can undo")
)

// Parse reads a pointer, whatever its line ends.
func Parse(data []byte) (Pointer, error) {
	fields := map[string]string{}
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(key, "ext-") {
			return Pointer{}, errExtension
		}
		// A merge's conflict markers leave two of each.
		if _, repeated := fields[key]; repeated && key != "" {
			return Pointer{}, errDamaged
		}
		fields[key] = value
	}
	digits, isSHA256 := strings.CutPrefix(fields["oid"], "sha256:")
	oid, oidErr := hex.DecodeString(digits)
	size, sizeErr := strconv.ParseInt(fields["size"], 10, 64)
	if !isSHA256 || oidErr != nil || len(oid) != sha256.Size || sizeErr != nil || size < 0 {
		return Pointer{}, errDamaged
	}
	return Pointer{OID: [sha256.Size]byte(oid), Size: size}, nil
}

// String returns the text of the pointer.
func (p Pointer) String() string {
	return fmt.Sprintf("%sv1\noid sha256:%x\nsize %d\n", specification, p.OID, p.Size)
}
