package match

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/galley/galley/runtime/sim/internal/codec"
)

// Version is that of the saves and replays that this package writes.
const Version = 1

// MaxFileSize is the largest save or replay that is read.
const MaxFileSize = 256 << 20

// envelope is what the two kinds of file share: a magic, a version, the body
// and a checksum of them all.
type envelope struct{ magic, noun string }

var (
	saveFile   = envelope{"GLLYSAVE", "save"}
	replayFile = envelope{"GLLYPLAY", "replay"}
)

const versionSize, checksumSize = 4, 4

func (e envelope) write(body func(*codec.Codec)) []byte {
	c := codec.Writer(binary.LittleEndian.AppendUint32([]byte(e.magic), Version))
	body(&c)
	return binary.LittleEndian.AppendUint32(c.Bytes(), crc32.ChecksumIEEE(c.Bytes()))
}

func (e envelope) read(data []byte, body func(*codec.Codec)) error {
	if !bytes.HasPrefix(data, []byte(e.magic)) {
		for _, other := range [...]envelope{saveFile, replayFile} {
			if bytes.HasPrefix(data, []byte(other.magic)) {
				return fmt.Errorf("it is a %s, not a %s", other.noun, e.noun)
			}
		}
		return fmt.Errorf("it is not a Galley %s", e.noun)
	}
	start, end := len(e.magic)+versionSize, len(data)-checksumSize
	if end < start {
		return codec.ErrDamaged
	}
	switch version := binary.LittleEndian.Uint32(data[len(e.magic):]); {
	case version != Version:
		return fmt.Errorf("it is a %s of version %d, and this program reads version %d; use a newer release", e.noun, version, Version)
	case len(data) > MaxFileSize:
		return fmt.Errorf("it is larger than the limit of %d MiB", MaxFileSize>>20)
	case crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return codec.ErrDamaged
	}
	c := codec.Reader(data[start:end])
	body(&c)
	return c.Finish()
}
