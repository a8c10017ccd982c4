package codec_test

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/galley/galley/runtime/sim/internal/codec"
)

func TestIntIsTheStandardVarint(t *testing.T) {
	for shift := range 64 {
		for _, number := range []int64{1<<shift - 1, 1 << shift, -1 << shift, -1<<shift - 1} {
			writer := codec.Writer([]byte{9})
			codec.Int(&writer, &number)
			if want := binary.AppendVarint([]byte{9}, number); !bytes.Equal(writer.Bytes(), want) {
				t.Errorf("%d is written as %x, not %x", number, writer.Bytes(), want)
			}
		}
	}
}
